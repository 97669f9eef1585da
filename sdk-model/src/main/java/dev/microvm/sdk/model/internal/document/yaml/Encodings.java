package dev.microvm.sdk.model.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/** Turns the bytes of a text file, as any editor or shell saved it, into text with plain line ends. */
public final class Encodings {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private Encodings() {}

    /**
     * Reads a stream to its end, or to just past the limit on size, and leaves it open.
     *
     * @throws MalformedYamlException if there is too much, or it is not text
     */
    public static String read(InputStream in) throws IOException {
        return decode(in.readNBytes(Limits.MAX_BYTES + 1));
    }

    /**
     * Decodes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark.
     *
     * @throws MalformedYamlException if there is too much, or it is in another encoding
     */
    public static String decode(byte[] bytes) {
        if (bytes.length > Limits.MAX_BYTES) {
            throw Limits.tooLong(1);
        }
        CharsetDecoder decoder = charsetOf(bytes).newDecoder();
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean failed = decoder.decode(ByteBuffer.wrap(bytes), text, true).isError();
        String decoded = normalize(text.flip().toString());
        if (failed) {
            int line = 1 + (int) decoded.chars().filter(c -> c == '\n').count();
            throw new MalformedYamlException(
                    line, "this line is not valid " + decoder.charset() + "; save the file as UTF-8");
        }
        return decoded;
    }

    /** Makes every line end a line feed, and drops byte-order marks, which concatenated files can have several of. */
    public static String normalize(String text) {
        String plain = text.replace("\r\n", "\n").replace('\r', '\n').replace("\n" + BYTE_ORDER_MARK, "\n");
        return plain.startsWith(BYTE_ORDER_MARK) ? plain.substring(1) : plain;
    }

    /**
     * Detects the encoding. Without a byte-order mark, the first character is assumed to be ASCII, as the YAML
     * specification says.
     */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return UTF_8;
        }
        if (bytes[0] == 0 && bytes[1] == 0) {
            return Charset.forName("UTF-32BE");
        }
        if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
            return UTF_16BE;
        }
        if (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
            return bytes.length >= 4 && bytes[2] == 0 && bytes[3] == 0 ? Charset.forName("UTF-32LE") : UTF_16LE;
        }
        return UTF_8;
    }
}
