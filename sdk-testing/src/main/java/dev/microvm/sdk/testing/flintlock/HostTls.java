package dev.microvm.sdk.testing.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.internal.transport.Channels;
import dev.microvm.sdk.flintlock.internal.transport.Route;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.tls.KeyedChain;
import dev.microvm.sdk.model.internal.support.tls.TrustManagers;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * What a host demands of a connection.
 *
 * @param host the name for a certificate of its own
 * @param certificate null until the host is given or has made one
 * @param clientAuthorities empty if clients need no certificate
 */
record HostTls(
        TestAuthority own, String host, @Nullable KeyedChain certificate, List<X509Certificate> clientAuthorities) {
    boolean isOn() {
        return certificate != null || !clientAuthorities.isEmpty();
    }

    HostTls withOwnCertificate() {
        return certificate == null ? withCertificate(own.issueServer(host)) : this;
    }

    HostTls withCertificate(KeyedChain given) {
        return new HostTls(own, host, given, clientAuthorities);
    }

    HostTls withOwnClients() {
        return withClientsOf(List.of(own.get().certificate()));
    }

    HostTls withClientsOf(List<X509Certificate> authorities) {
        return new HostTls(own, host, certificate, authorities);
    }

    HostAccess access(String endpoint) {
        if (!isOn()) {
            return HostAccess.ofPlaintext(endpoint);
        }
        HostAccess.Builder access =
                HostAccess.builder().endpoint(endpoint).caCertificate(own.get().certificatePem());
        if (clientAuthorities.contains(own.get().certificate())) {
            access.clientCertificate(own.client().certificatePem())
                    .clientKey(own.client().keyPem());
        }
        return access.build();
    }

    SslContext serverContext() {
        KeyedChain server = requireNonNull(withOwnCertificate().certificate());
        SslContextBuilder builder = SslContextBuilder.forServer(server.key(), server.chain());
        return Channels.tls13(
                clientAuthorities.isEmpty()
                        ? builder
                        : builder.trustManager(clientAuthorities).clientAuth(ClientAuth.REQUIRE));
    }

    /** Returns how a handshake over a socket would fail, if it would. */
    Optional<SSLHandshakeException> handshake(Route client) {
        if (isOn() && client.plaintext()) {
            return Optional.of(new SSLHandshakeException("the host closed a connection that did not begin with TLS"));
        }
        if (certificate != null && !trusts(client.authorities(), certificate, /* isClient= */ false)) {
            SSLHandshakeException untrusted =
                    new SSLHandshakeException("the host's certificate is signed by an unknown authority");
            untrusted.initCause(new CertPathBuilderException("no path to a trusted authority"));
            return Optional.of(untrusted);
        }
        if (!clientAuthorities.isEmpty()
                && client.identity()
                        .filter(identity -> trusts(clientAuthorities, identity, /* isClient= */ true))
                        .isEmpty()) {
            return Optional.of(new SSLHandshakeException("Received fatal alert: "
                    + (client.identity().isPresent() ? "bad_certificate" : "certificate_required")));
        }
        return Optional.empty();
    }

    private static boolean trusts(List<X509Certificate> authorities, KeyedChain peer, boolean isClient) {
        if (authorities.isEmpty()) {
            return false;
        }
        try {
            X509TrustManager manager = TrustManagers.of(authorities);
            X509Certificate[] chain = peer.chain().toArray(X509Certificate[]::new);
            if (isClient) {
                manager.checkClientTrusted(chain, peer.key().getAlgorithm());
            } else {
                // What the JDK calls the key exchange of TLS 1.3.
                manager.checkServerTrusted(chain, "UNKNOWN");
            }
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
