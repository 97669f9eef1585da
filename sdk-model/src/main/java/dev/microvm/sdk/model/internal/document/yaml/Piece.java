package dev.microvm.sdk.model.internal.document.yaml;

import java.util.Iterator;
import java.util.NoSuchElementException;

/**
 * The text between two document markers. Splitting before parsing, as kubectl does, keeps one broken document from
 * hiding the rest.
 */
record Piece(String text, int firstLine, int lastLine) {
    /** Splits lazily, so that a file of nothing but markers takes no memory. Pieces without a line are left out. */
    static Iterable<Piece> split(String text) {
        String normalized = Encodings.normalize(text);
        return () -> new Splitter(normalized);
    }

    /** Returns a line by its number in the file, or an empty string. */
    String line(int number) {
        return number < firstLine
                ? ""
                : text.lines().skip(number - firstLine).findFirst().orElse("");
    }

    /** Returns the number of the first line with more than a comment or a directive, or 0 if there is none. */
    int firstContentLine() {
        int number = firstLine;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); number++) {
            String line = lines.next();
            boolean directive = line.startsWith("%YAML") || line.startsWith("%TAG");
            if (!line.isBlank() && !line.stripLeading().startsWith("#") && !directive) {
                return number;
            }
        }
        return 0;
    }

    private static final class Splitter implements Iterator<Piece> {
        private final String text;
        private int position;
        private int line = 1;

        Splitter(String text) {
            this.text = text;
        }

        @Override
        public boolean hasNext() {
            while (position < text.length() && isBareMarker()) {
                skipLine();
            }
            return position < text.length();
        }

        @Override
        public Piece next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int start = position;
            int firstLine = line;
            do {
                skipLine();
            } while (position < text.length() && !isMarker());
            return new Piece(text.substring(start, position), firstLine, line - 1);
        }

        private boolean isMarker() {
            return (text.startsWith("---", position) || text.startsWith("...", position))
                    && (position + 3 == text.length() || " \t\n#".indexOf(text.charAt(position + 3)) >= 0);
        }

        /** A marker with content after it stays in its piece, for the parser to read. */
        private boolean isBareMarker() {
            if (!isMarker()) {
                return false;
            }
            String rest = text.substring(position + 3, endOfLine()).strip();
            return rest.isEmpty() || rest.startsWith("#");
        }

        private void skipLine() {
            position = endOfLine();
            line++;
        }

        private int endOfLine() {
            int end = text.indexOf('\n', position);
            return end < 0 ? text.length() : end + 1;
        }
    }
}
