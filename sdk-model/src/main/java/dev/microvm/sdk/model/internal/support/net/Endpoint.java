package dev.microvm.sdk.model.internal.support.net;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host and a port.
 *
 * @param host a name or an address, without brackets
 */
public record Endpoint(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]]*)]|([^:\\[\\]]*))(?::([^:]*))?");
    private static final Pattern NAME = Pattern.compile("(?![0-9.]+$)(?!.*\\.\\.)\\w[\\w.-]{0,253}");
    private static final Pattern PORT = Pattern.compile("[0-9]{1,5}");

    /** Reads {@code host:port} or {@code [v6]:port}. Where the result is empty, {@link #problem} says why. */
    public static Optional<Endpoint> parse(String text) {
        if (problem(text).isPresent()) {
            return Optional.empty();
        }
        int colon = text.lastIndexOf(':');
        String host = text.startsWith("[") ? text.substring(1, colon - 1) : text.substring(0, colon);
        return Optional.of(new Endpoint(host, Integer.parseInt(text.substring(colon + 1))));
    }

    /** Returns why a text is not an endpoint, as a phrase to put after it: "has no port; ...". */
    public static Optional<String> problem(String text) {
        if (text.contains("://")) {
            return Optional.of("has a scheme; write only host:port");
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.of("is not host:port; an IPv6 address goes in brackets, as in [2001:db8::1]:9090");
        }
        String bracketed = parts.group(1);
        if (bracketed == null
                ? !isHost(parts.group(2))
                : IpAddress.parse(bracketed).filter(IpAddress::isV6).isEmpty()) {
            return Optional.of("does not begin with a host name or an IP address");
        }
        String port = parts.group(3);
        if (port == null || port.isEmpty()) {
            return Optional.of("has no port; write host:port");
        }
        boolean inRange = PORT.matcher(port).matches() && Integer.parseInt(port) > 0 && Integer.parseInt(port) < 65_536;
        return inRange ? Optional.empty() : Optional.of("does not end in a port from 1 to 65535");
    }

    /** Tells whether a text is a host name or an IP address, with no brackets and no port. */
    public static boolean isHost(String text) {
        return NAME.matcher(text).matches() || IpAddress.parse(text).isPresent();
    }

    /** Returns the host as an address, unless it is a name. */
    public Optional<IpAddress> address() {
        return IpAddress.parse(host);
    }

    /** Tells whether two endpoints are the same, however they are spelt. */
    public boolean isSameAs(Endpoint other) {
        return port == other.port
                && (host.equalsIgnoreCase(other.host)
                        || (address().isPresent() && address().equals(other.address())));
    }

    /** Tells whether dialling this reaches the dialler's own machine. */
    public boolean isLoopback() {
        return host.equalsIgnoreCase("localhost")
                || address().filter(ip -> ip.isLoopback() || ip.isUnspecified()).isPresent();
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
