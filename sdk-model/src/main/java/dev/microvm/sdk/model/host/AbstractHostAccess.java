package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * The address of a flintlock host and the credentials for connecting to it.
 *
 * <p>TLS is used unless {@link #plaintext()} is chosen. Certificates and keys are given as PEM text, not as file names.
 * {@code toString()} leaves out everything but the endpoint and the choice of plaintext.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractHostAccess {
    /** Returns the connection settings for a host that runs with {@code --insecure} and no token. */
    public static HostAccess ofPlaintext(String endpoint) {
        return HostAccess.builder().endpoint(endpoint).plaintext(true).build();
    }

    /** Returns the host and port, without a scheme: {@code host-a.example:9090} or {@code [2001:db8::1]:9090}. */
    public abstract String endpoint();

    /** Returns the host's {@code --basic-auth-token}, as it is and not encoded. */
    @Value.Redacted
    public abstract Optional<String> token();

    /**
     * Returns the CA certificates, which are then the only ones trusted. Without them the JVM's trust store applies.
     */
    @Value.Redacted
    public abstract Optional<String> caCertificate();

    /** Returns the certificate to present to a host that requires one, followed by any intermediate certificates. */
    @Value.Redacted
    public abstract Optional<String> clientCertificate();

    /** Returns the client certificate's key, not encrypted, in PKCS#1, SEC1 or PKCS#8. */
    @Value.Redacted
    public abstract Optional<String> clientKey();

    /** Returns the HTTP proxy to tunnel through, as in {@code http://proxy.example:3128}. */
    @Value.Redacted
    public abstract Optional<String> proxy();

    /** Tells whether to skip TLS, which lets anyone on the network path read the token. The default is false. */
    @Value.Default
    public boolean plaintext() {
        return false;
    }

    @Value.Check
    final void checkTls() {
        if (clientCertificate().isPresent() != clientKey().isPresent()) {
            throw unusable("a client certificate and its key must be given together");
        }
        if (plaintext() && (caCertificate().isPresent() || clientCertificate().isPresent())) {
            throw unusable("plaintext was chosen, yet there are certificates; drop one or the other");
        }
    }

    private MicrovmException unusable(String why) {
        return new MicrovmException(Reason.CONFIGURATION, "The access to " + endpoint() + " cannot be used: " + why);
    }
}
