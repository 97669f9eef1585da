package dev.microvm.sdk.model.internal.support.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An IPv4 or IPv6 address.
 *
 * @param value the address as an unsigned number
 * @param bits 32 or 128
 */
public record IpAddress(BigInteger value, int bits) {
    // No leading zeros: Go refuses them, since some read them as octal.
    private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final String DOTTED = OCTET + "(?:\\." + OCTET + "){3}";
    private static final Pattern V4 = Pattern.compile(DOTTED);
    private static final Pattern V6 = Pattern.compile("(?:[0-9a-fA-F]{0,4}:){2,8}(?:[0-9a-fA-F]{0,4}|" + DOTTED + ")");
    private static final BigInteger V4_MAPPED = BigInteger.valueOf(0xffffL << 32);

    /** Reads an address that has no brackets, zone or prefix length. */
    public static Optional<IpAddress> parse(String text) {
        boolean v4 = V4.matcher(text).matches();
        if (!v4 && !V6.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            // Both forms can only be literals, so the JDK asks no name server.
            byte[] bytes = InetAddress.getByName(v4 ? text : "[" + text + "]").getAddress();
            BigInteger value = new BigInteger(1, bytes);
            return Optional.of(
                    v4
                            ? new IpAddress(value, 32)
                            : new IpAddress(bytes.length == 4 ? value.or(V4_MAPPED) : value, 128));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    public IpAddress next() {
        return new IpAddress(value.add(BigInteger.ONE), bits);
    }

    /** Returns the address in its usual notation, without abbreviating an IPv6 address. */
    public String text() {
        int width = isV6() ? 16 : 8;
        return IntStream.iterate(bits - width, shift -> shift >= 0, shift -> shift - width)
                .mapToObj(shift ->
                        Integer.toString(value.shiftRight(shift).intValue() & ((1 << width) - 1), isV6() ? 16 : 10))
                .collect(Collectors.joining(isV6() ? ":" : "."));
    }

    public boolean isV6() {
        return bits == 128;
    }

    public boolean isLoopback() {
        return isV6() ? value.equals(BigInteger.ONE) : value.shiftRight(24).intValue() == 127;
    }

    /** Tells whether this is {@code 0.0.0.0} or {@code ::}, which a server listens on and a client cannot dial. */
    public boolean isUnspecified() {
        return value.signum() == 0;
    }
}
