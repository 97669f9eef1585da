package dev.microvm.sdk.model.internal.support.net;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address with a prefix length. Its host bits may be set. */
public record Cidr(IpAddress address, int prefixLength) {
    private static final Pattern FORM = Pattern.compile("([^/]+)/([0-9]{1,3})");

    public static Optional<Cidr> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int length = Integer.parseInt(parts.group(2));
        return IpAddress.parse(parts.group(1)).filter(ip -> length <= ip.bits()).map(ip -> new Cidr(ip, length));
    }

    /** Tells whether an address lies in this network. One of the other family never does. */
    public boolean contains(IpAddress other) {
        return other.bits() == address.bits()
                && other.value().xor(address.value()).bitLength() <= address.bits() - prefixLength;
    }

    public boolean covers(Cidr other) {
        return prefixLength <= other.prefixLength && contains(other.address);
    }

    public boolean overlaps(Cidr other) {
        return contains(other.address) || other.contains(address);
    }
}
