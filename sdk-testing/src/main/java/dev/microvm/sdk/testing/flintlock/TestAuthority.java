package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.model.internal.support.tls.KeyedChain;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The throwaway authority of some hosts, and their one client identity. Keys are made only when a test needs them. */
final class TestAuthority {
    private @Nullable CertificateAuthority authority;
    private @Nullable Identity client;

    synchronized CertificateAuthority get() {
        if (authority == null) {
            authority = CertificateAuthority.create("Fake flintlock CA");
        }
        return authority;
    }

    synchronized Identity client() {
        if (client == null) {
            client = get().issue("flintlock-client", List.of());
        }
        return client;
    }

    KeyedChain issueServer(String host) {
        Identity server = get().issue(
                        "flintlockd",
                        Stream.of(host, "localhost", "127.0.0.1", "::1")
                                .distinct()
                                .toList());
        return new KeyedChain(List.of(server.certificate()), server.key());
    }
}
