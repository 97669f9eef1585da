package dev.microvm.sdk.model.internal.support.net;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The URL of an HTTP proxy. It must have a port, since flintlock's Go client assumes none.
 *
 * @param scheme in lower case
 * @param userInfo what precedes the {@code @}, still percent-encoded, or an empty string
 */
public record ProxyUrl(String scheme, String userInfo, Endpoint endpoint) {
    private static final Pattern FORM =
            Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*)://(?:([^/?#\\s]*)@)?([^/?#@]+)(?:[/?#]\\S*)?");

    public static Optional<ProxyUrl> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String scheme = parts.group(1).toLowerCase(Locale.ROOT);
        String userInfo = Objects.requireNonNullElse(parts.group(2), "");
        return Endpoint.parse(parts.group(3)).map(endpoint -> new ProxyUrl(scheme, userInfo, endpoint));
    }

    /** Leaves out the user and the password. */
    @Override
    public String toString() {
        return scheme + "://" + endpoint;
    }
}
