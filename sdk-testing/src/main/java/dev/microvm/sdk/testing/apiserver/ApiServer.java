package dev.microvm.sdk.testing.apiserver;

import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** A Kubernetes API server that a test has started on loopback. This interface is not meant to be implemented. */
public interface ApiServer extends AutoCloseable {
    /** Returns the address, such as {@code http://127.0.0.1:40123}. */
    URI url();

    /** Returns the text of a kubeconfig with the address and, where there are any, the certificate and the token. */
    String kubeconfig();

    /**
     * Returns the text of a kubeconfig that impersonates a user, who can then do only what RBAC allows.
     *
     * @param user any name, or {@code system:serviceaccount:NAMESPACE:NAME} for a service account
     */
    default String kubeconfigAs(String user, String... groups) {
        return Kubeconfigs.impersonating(kubeconfig(), user, List.of(groups));
    }

    /**
     * Writes the {@link #kubeconfig} to a file that only its owner can read. The file appears whole or not at all.
     *
     * @throws UncheckedIOException if it cannot be written
     */
    default void writeKubeconfig(Path file) {
        Kubeconfigs.write(kubeconfig(), file);
    }

    /** Restores the server's initial state. The address and the credentials do not change. */
    void reset();

    /** Stops the server and frees its port. Closing again does nothing. */
    @Override
    void close();
}
