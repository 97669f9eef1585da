package dev.microvm.sdk.model.internal.document.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Constant;

/**
 * Gives SnakeYAML's scanner a text that is already in memory. Its own reader copies the word that is being scanned
 * once for each 1,024 characters, which takes seconds for the value of a large Secret. Positions count chars, and the
 * text must have only printable characters and line feeds for line ends.
 */
final class TextReader extends StreamReader {
    private static final int[] NO_SNIPPET = {};

    private final String text;
    private int index;
    private int line;
    private int column;

    TextReader(String text) {
        super("");
        this.text = text;
    }

    @Override
    public Mark getMark() {
        return new Mark("", index, line, column, NO_SNIPPET, 0);
    }

    @Override
    public void forward() {
        forward(1);
    }

    @Override
    public void forward(int length) {
        for (int end = Math.min(index + length, text.length()); index < end; index++) {
            char c = text.charAt(index);
            if (Constant.LINEBR.has(c)) {
                line++;
                column = 0;
            } else if (c != '\uFEFF' && !Character.isLowSurrogate(c)) {
                column++;
            }
        }
    }

    @Override
    public int peek() {
        return peek(0);
    }

    @Override
    public int peek(int ahead) {
        return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
    }

    @Override
    public String prefix(int length) {
        return text.substring(index, Math.min(index + length, text.length()));
    }

    @Override
    public String prefixForward(int length) {
        String prefix = prefix(length);
        forward(length);
        return prefix;
    }

    @Override
    public int getIndex() {
        return index;
    }

    @Override
    public int getLine() {
        return line;
    }

    @Override
    public int getColumn() {
        return column;
    }
}
