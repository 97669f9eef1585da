package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.ProxyUrl;
import dev.microvm.sdk.model.internal.support.tls.KeyedChain;
import dev.microvm.sdk.model.internal.support.tls.Pem;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A {@link HostAccess} whose settings have all been parsed and validated.
 *
 * @param authorities empty for the JVM's trust store
 */
public record Route(
        Endpoint endpoint,
        boolean plaintext,
        List<X509Certificate> authorities,
        Optional<KeyedChain> identity,
        Optional<ProxyUrl> proxy) {

    /** Throws a {@link MicrovmException} that names the part which cannot be used. */
    public static Route of(HostAccess access) {
        String name = access.endpoint();
        Endpoint endpoint = Endpoint.parse(name)
                .orElseThrow(() -> unusable("The endpoint \"" + name + "\" "
                        + Endpoint.problem(name).orElseThrow()));
        return new Route(
                endpoint,
                access.plaintext(),
                access.caCertificate()
                        .map(pem -> Pem.certificates(pem, "CA certificate for " + name))
                        .orElse(List.of()),
                access.clientCertificate()
                        .map(pem ->
                                current(KeyedChain.read(pem, access.clientKey().orElseThrow(), "client", name), name)),
                access.proxy()
                        .map(url -> ProxyUrl.parse(url)
                                .filter(proxy -> proxy.scheme().equals("http"))
                                .orElseThrow(() -> unusable("The proxy for " + name
                                        + " must be a URL like http://proxy.example:3128, with its port"))));
    }

    private static KeyedChain current(KeyedChain identity, String endpoint) {
        Instant end = identity.certificate().getNotAfter().toInstant();
        if (end.isBefore(Instant.now())) {
            throw unusable("The client certificate for " + endpoint + " expired at " + end);
        }
        return identity;
    }

    private static MicrovmException unusable(String message) {
        return new MicrovmException(Reason.CONFIGURATION, message);
    }
}
