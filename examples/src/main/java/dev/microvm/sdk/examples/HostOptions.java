package dev.microvm.sdk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.host.HostAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The arguments that say how to reach a flintlock host. */
final class HostOptions {
    @Option(names = "--endpoint", paramLabel = "HOST:PORT", description = "Work on this host, not on a fake.")
    private @Nullable String endpoint;

    @Option(names = "--token", paramLabel = "T", description = "The host's token.")
    private @Nullable String token;

    @Option(
            names = "--plaintext",
            description = "Go without TLS. Implied for a loopback endpoint when no certificate is given.")
    private boolean plaintext;

    @Option(names = "--ca", paramLabel = "PEM", description = "The authority to trust, in place of the JVM's.")
    private @Nullable Path ca;

    @Option(names = "--cert", paramLabel = "PEM", description = "The client certificate.")
    private @Nullable Path certificate;

    @Option(names = "--key", paramLabel = "PEM", description = "The client certificate's key.")
    private @Nullable Path key;

    @Option(names = "--proxy", paramLabel = "URL", description = "An HTTP proxy to tunnel through.")
    private @Nullable String proxy;

    Optional<String> token() {
        return Optional.ofNullable(token);
    }

    /** Returns the access, unless no endpoint was given. */
    Optional<HostAccess> access(CommandLine program) {
        boolean hasCertificates = ca != null || certificate != null || key != null;
        if (endpoint == null) {
            if (hasCertificates || plaintext || proxy != null) {
                throw new ParameterException(program, "--plaintext, --ca, --cert, --key and --proxy need --endpoint");
            }
            return Optional.empty();
        }
        boolean staysOnThisMachine = proxy == null && endpoint.matches("(localhost|127\\.0\\.0\\.1|\\[::1]):[0-9]+");
        return Optional.of(HostAccess.builder()
                .endpoint(endpoint)
                .token(token())
                .plaintext(plaintext || (staysOnThisMachine && !hasCertificates))
                .caCertificate(read(ca))
                .clientCertificate(read(certificate))
                .clientKey(read(key))
                .proxy(Optional.ofNullable(proxy))
                .build());
    }

    private static Optional<String> read(@Nullable Path file) {
        try {
            return file == null ? Optional.empty() : Optional.of(new String(Files.readAllBytes(file), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Could not read " + file + " (" + e.getClass().getSimpleName() + ")", e);
        }
    }
}
