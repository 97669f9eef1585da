package dev.microvm.sdk.model.internal.document.yaml;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Reads one piece as JSON or YAML, and turns every way in which that can fail into a problem. */
final class PieceReader {
    private PieceReader() {}

    static List<ParsedDocument> read(Piece piece, int index, Limits limits) {
        int start = piece.firstContentLine();
        try {
            if (start == 0) {
                return List.of();
            }
            String opening = piece.line(start).stripLeading();
            return opening.startsWith("{") || opening.startsWith("[")
                    ? jsonOrYaml(piece, index, limits)
                    : yaml(piece, index, limits);
        } catch (MalformedYamlException e) {
            return List.of(new ParsedDocument(
                    index, piece.lastLine(), null, Lines.at(start), List.of(Hints.explain(e.problem(), piece))));
        }
    }

    private static List<ParsedDocument> jsonOrYaml(Piece piece, int index, Limits limits) {
        Limits before = limits.copy();
        try {
            return JsonReader.read(piece, index, limits);
        } catch (MalformedYamlException notJson) {
            if (notJson.problem().kind() == SyntaxProblem.Kind.LIMIT) {
                throw notJson;
            }
            limits.resetTo(before);
            try {
                return yaml(piece, index, limits);
            } catch (MalformedYamlException notYaml) {
                throw notYaml.problem().kind() == SyntaxProblem.Kind.LIMIT ? notYaml : notJson;
            }
        }
    }

    private static List<ParsedDocument> yaml(Piece original, int index, Limits limits) {
        limits.spendDocument(original.firstLine());
        checkLineLengths(original);
        original.text()
                .codePoints()
                .filter(c -> !StreamReader.isPrintable(c))
                .findFirst()
                .ifPresent(c -> {
                    throw Hints.forbiddenCharacter(c, original);
                });
        Limits before = limits.copy();
        Piece piece = original;
        while (true) {
            try {
                return new YamlReader(piece, limits).read(index);
            } catch (MarkedYAMLException e) {
                Piece repaired = withoutSeparatingTab(piece, e);
                if (repaired == null || !limits.allowsRereading(piece)) {
                    throw Hints.translate(e, piece);
                }
                piece = repaired;
                limits.resetTo(before);
            } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
                // The scanner throws these for an escape sequence or a tag that is out of range.
                throw new MalformedYamlException(piece.firstLine(), "the document that starts here is not YAML");
            }
        }
    }

    /**
     * kubectl allows a tab between tokens, and SnakeYAML does not. Only the scanner knows whether a tab is text or
     * space, so each run of them is replaced as the scanner stops at it.
     */
    private static @Nullable Piece withoutSeparatingTab(Piece piece, MarkedYAMLException e) {
        String text = piece.text();
        int start = e.getProblemMark().getIndex();
        if (!text.startsWith("\t", start)) {
            return null;
        }
        int end = start;
        while (text.startsWith("\t", end) || text.startsWith(" ", end)) {
            end++;
        }
        boolean endsLine = end == text.length() || text.charAt(end) == '\n' || text.charAt(end) == '#';
        if (!endsLine
                && text.substring(text.lastIndexOf('\n', start) + 1, start).isBlank()) {
            return null;
        }
        String repaired = text.substring(0, start) + " ".repeat(end - start) + text.substring(end);
        return new Piece(repaired, piece.firstLine(), piece.lastLine());
    }

    private static void checkLineLengths(Piece piece) {
        if (piece.text().length() <= Limits.MAX_LINE) {
            return;
        }
        int number = piece.firstLine();
        for (Iterator<String> lines = piece.text().lines().iterator(); lines.hasNext(); number++) {
            if (lines.next().length() > Limits.MAX_LINE) {
                throw Limits.exceeded(number, "a line of more than " + (Limits.MAX_LINE >> 20) + " MiB");
            }
        }
    }
}
