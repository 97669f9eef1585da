package dev.microvm.sdk.client.internal.connect;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * An API server's address, and how to authenticate to it.
 *
 * @param authority reads the PEM of the authorities to trust, or an empty string to use the JVM's trust store
 * @param tlsServerName the name to expect in the server's certificate, or empty for the URL's host
 * @param proxyUrl the proxy to go through, or empty for the JVM's choice
 * @param credentials makes a fresh identity at each call
 * @param impersonation the Impersonate headers, by name
 */
record ServerSettings(
        String url,
        Supplier<String> authority,
        boolean insecure,
        String tlsServerName,
        String proxyUrl,
        Supplier<Identity> credentials,
        Map<String, List<String>> impersonation,
        String namespace) {
    ServerSettings inNamespace(String other) {
        return new ServerSettings(url, authority, insecure, tlsServerName, proxyUrl, credentials, impersonation, other);
    }
}
