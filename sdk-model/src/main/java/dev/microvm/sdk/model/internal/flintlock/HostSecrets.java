package dev.microvm.sdk.model.internal.flintlock;

/** The keys under which the provider looks for a host's credentials in Secrets. */
public final class HostSecrets {
    public static final String CA_CERTIFICATE = "ca.crt";
    public static final String CLIENT_CERTIFICATE = "tls.crt";
    public static final String CLIENT_KEY = "tls.key";

    private HostSecrets() {}

    /**
     * Returns the key of a host's token: the endpoint up to its first colon. For an IPv6 address that is not a valid
     * Secret key.
     */
    public static String tokenKey(String endpoint) {
        int colon = endpoint.indexOf(':');
        return colon < 0 ? endpoint : endpoint.substring(0, colon);
    }
}
