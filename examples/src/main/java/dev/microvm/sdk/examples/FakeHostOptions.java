package dev.microvm.sdk.examples;

import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The arguments that put a fake flintlock host on a port. */
final class FakeHostOptions {
    @Option(
            names = "--flintlock-port",
            paramLabel = "N",
            description = "Also serve a flintlock host on this port, in plaintext. 0 picks a free one.")
    private @Nullable Integer port;

    @Option(names = "--flintlock-token", paramLabel = "T", description = "The token that this host demands.")
    private @Nullable String token;

    /** Returns a listening host for the caller to close, if a port was given. */
    Optional<FakeFlintlock> start(CommandLine program) {
        if (port == null && token == null) {
            return Optional.empty();
        }
        if (port == null || port < 0 || port > 65_535) {
            throw new ParameterException(program, "--flintlock-port must be given, from 0 to 65535");
        }
        FakeFlintlock host =
                prepare(FakeFlintlock.start(), Optional.ofNullable(token)).listen(port);
        program.getOut().println("Serving a fake flintlock host at " + host.endpoint());
        return Optional.of(host);
    }

    /** Gives a fake its token, and an answer to the command that the {@code microvm} program runs. */
    static FakeFlintlock prepare(FakeFlintlock host, Optional<String> token) {
        // As on a real host, an empty token means no token.
        token.filter(text -> !text.isEmpty()).ifPresent(host::requireToken);
        return host.onExec("uname", CommandResult.of(0, "Linux fake-guest 6.1.0 x86_64 (a scripted answer)\n"));
    }
}
