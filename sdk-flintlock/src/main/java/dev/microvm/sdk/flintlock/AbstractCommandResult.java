package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** How a command ended and what it wrote. {@code toString()} leaves out the output. */
@Value.Immutable
@ValueStyle
abstract class AbstractCommandResult {
    /** Returns a result with this exit code and standard output, as a mock might. */
    public static CommandResult of(int exitCode, String stdout) {
        return CommandResult.builder()
                .exitCode(exitCode)
                .stdoutBytes(stdout.getBytes(UTF_8))
                .build();
    }

    /** Returns the exit code: 127 if the program could not start, 126 for an unknown user, 128 + n after signal n. */
    public abstract int exitCode();

    /** Returns a copy of the standard output. */
    @Value.Default
    @Value.Redacted
    public byte[] stdoutBytes() {
        return new byte[0];
    }

    /** Returns a copy of the standard error. */
    @Value.Default
    @Value.Redacted
    public byte[] stderrBytes() {
        return new byte[0];
    }

    /** Returns what the guest agent itself complained of, such as a program that it could not start. */
    public abstract Optional<String> agentError();

    /** Tells whether the command died of SIGTERM or SIGKILL once its timeout had passed. Guests give no surer sign. */
    @Value.Default
    public boolean timedOut() {
        return false;
    }

    /** Tells whether the exit code is 0. */
    public boolean succeeded() {
        return exitCode() == 0;
    }

    /** Returns the standard output, read as UTF-8. */
    public String stdout() {
        return new String(stdoutBytes(), UTF_8);
    }

    /** Returns the standard error, read as UTF-8. */
    public String stderr() {
        return new String(stderrBytes(), UTF_8);
    }
}
