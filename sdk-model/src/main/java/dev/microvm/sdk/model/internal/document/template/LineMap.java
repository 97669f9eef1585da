package dev.microvm.sdk.model.internal.document.template;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/** Maps the lines of an expanded text back to the lines of its template. */
final class LineMap {
    /**
     * The line pairs at which the offset between the two texts changes. Each is packed with the expanded line in the
     * high 32 bits.
     */
    private final LongStream.Builder changes = LongStream.builder().add(pair(0, 0));

    private int line = 1;
    private int templateLine = 1;
    private int distance;

    int line() {
        return line;
    }

    int templateLine() {
        return templateLine;
    }

    /** Moves past a part of the template and the text that it became. */
    void advance(String source, String expanded) {
        int sourceLines = lineEnds(source);
        line += lineEnds(expanded);
        templateLine += sourceLines;
        if (sourceLines > 0 && line - templateLine != distance) {
            distance = line - templateLine;
            changes.add(pair(line, templateLine));
        }
    }

    /** Returns the finished map. The lines that a value added all belong to the line of its variable. */
    IntUnaryOperator finish() {
        long[] pairs =
                changes.add(pair(Integer.MAX_VALUE, templateLine + 1)).build().toArray();
        return expanded -> {
            int next = -Arrays.binarySearch(pairs, pair(expanded, Integer.MAX_VALUE)) - 1;
            long start = pairs[next - 1];
            return Math.min((int) start + expanded - (int) (start >> Integer.SIZE), (int) pairs[next] - 1);
        };
    }

    private static long pair(int line, int templateLine) {
        return ((long) line << Integer.SIZE) | templateLine;
    }

    private static int lineEnds(String text) {
        int count = 0;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            count++;
        }
        return count;
    }
}
