package dev.microvm.sdk.testing.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.support.tls.DerElement;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HexFormat;

/** Writes the few ASN.1 values that a certificate needs, since the JDK has no public way to make one. */
final class Der {
    static final int BIT_STRING = 0x03;
    static final int OCTET_STRING = 0x04;
    static final int UTF8_STRING = 0x0c;
    static final int SET = 0x31;
    static final byte[] TRUE = {0x01, 0x01, (byte) 0xff};

    private Der() {}

    static byte[] sequence(byte[]... parts) {
        return DerElement.encode(0x30, parts);
    }

    static byte[] integer(BigInteger value) {
        return DerElement.encode(0x02, value.toByteArray());
    }

    /** Takes an object identifier in its encoded form, as hexadecimal. */
    static byte[] oid(String hex) {
        return DerElement.encode(0x06, HexFormat.of().parseHex(hex));
    }

    /** RFC 5280 asks for two-digit years until 2049, and four after. */
    static byte[] time(Instant time) {
        String digits = Timestamps.format(time).replaceAll("[-:T]", "");
        boolean twoDigits = digits.compareTo("2050") < 0;
        return DerElement.encode(
                twoDigits ? 0x17 : 0x18, digits.substring(twoDigits ? 2 : 0).getBytes(UTF_8));
    }
}
