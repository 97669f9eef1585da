package dev.microvm.sdk.model.internal.support.tls;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One DER element: just enough of the format to rewrap a key for the JDK, which reads only PKCS#8. */
public final class DerElement {
    static final int OCTET_STRING = 0x04;
    static final int SEQUENCE = 0x30;

    private final int tag;
    private final byte[] content;

    private DerElement(int tag, byte[] content) {
        this.tag = tag;
        this.content = content;
    }

    /**
     * Splits bytes into the elements that lie side by side in them.
     *
     * @throws IllegalArgumentException if they are not DER
     */
    static List<DerElement> elements(byte[] bytes) {
        List<DerElement> elements = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            while (in.hasRemaining()) {
                int tag = Byte.toUnsignedInt(in.get());
                byte[] content = new byte[length(in)];
                in.get(content);
                elements.add(new DerElement(tag, content));
            }
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("The DER ends too soon", e);
        }
        return elements;
    }

    private static int length(ByteBuffer in) {
        int first = Byte.toUnsignedInt(in.get());
        int length = first < 0x80 ? first : 0;
        for (int i = 0x80; i < first && length <= in.remaining(); i++) {
            length = length << 8 | Byte.toUnsignedInt(in.get());
        }
        if (length < 0 || length > in.remaining()) {
            throw new IllegalArgumentException("A DER element is longer than its container");
        }
        return length;
    }

    /** Writes one element whose content is these parts. */
    public static byte[] encode(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(content::writeBytes);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int length = content.size();
        if (length < 0x80) {
            out.write(length);
        } else {
            int count = 4 - Integer.numberOfLeadingZeros(length) / 8;
            out.write(0x80 | count);
            out.write(ByteBuffer.allocate(4).putInt(length).array(), 4 - count, count);
        }
        out.writeBytes(content.toByteArray());
        return out.toByteArray();
    }

    int tag() {
        return tag;
    }

    byte[] content() {
        return content;
    }
}
