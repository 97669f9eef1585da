package dev.microvm.sdk.model.internal.flintlock;

import java.util.Optional;

/**
 * The id that ties a Machine and its Node to a microVM: {@code microvm://<endpoint>/<uid>}.
 *
 * @param endpoint the host, or an empty string in the form of provider v0.4.0, {@code microvm://<uid>}
 */
public record ProviderId(String endpoint, String uid) {
    private static final String PREFIX = "microvm://";

    /** Splits an id as the provider does: the host ends at the first slash, and the uid follows the last. */
    public static Optional<ProviderId> parse(String text) {
        if (!text.startsWith(PREFIX) || text.endsWith("/")) {
            return Optional.empty();
        }
        String rest = text.substring(PREFIX.length());
        return Optional.of(new ProviderId(
                rest.substring(0, Math.max(0, rest.indexOf('/'))), rest.substring(rest.lastIndexOf('/') + 1)));
    }

    @Override
    public String toString() {
        return PREFIX + (endpoint.isEmpty() ? "" : endpoint + "/") + uid;
    }
}
