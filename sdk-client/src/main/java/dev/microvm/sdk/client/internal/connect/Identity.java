package dev.microvm.sdk.client.internal.connect;

import java.time.Instant;

/**
 * The client's credentials until they expire. Each string is empty when it is not used.
 *
 * @param authorization the value of the Authorization header
 * @param expires when to ask for a new identity
 */
record Identity(String authorization, String certificatePem, String keyPem, Instant expires) {
    static final Identity NONE = new Identity("", "", "", Instant.MAX);

    /** Returns the header value for a token, having checked that a header can hold it. */
    static String bearer(String token, String origin) {
        String bare = token.strip();
        if (bare.isEmpty()) {
            throw Misconfigured.because(origin + " holds no token");
        }
        if (!bare.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw Misconfigured.because(origin + " holds a token with a line break or a character outside ASCII");
        }
        return "Bearer " + bare;
    }

    boolean hasSameCertificate(Identity other) {
        return certificatePem.equals(other.certificatePem) && keyPem.equals(other.keyPem);
    }

    @Override
    public String toString() {
        return "Identity[expires=" + expires + "]";
    }
}
