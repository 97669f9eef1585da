package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A command to run in a guest. {@code toString()} leaves out its arguments, environment and input. */
@Value.Immutable
@ValueStyle
abstract class AbstractCommand {
    /** Returns a command that runs a program with exactly these arguments. No shell reads them. */
    public static Command of(String program, String... args) {
        return Command.builder().program(program).addArgs(args).build();
    }

    /**
     * Returns a command that gives a script to {@code sh -c}. The arguments are its {@code $1}, {@code $2} and so on.
     */
    public static Command shell(String script, String... args) {
        // The protocol's own shell mode is not used, because it pastes the arguments into the script unquoted.
        return Command.builder()
                .program("sh")
                .addArgs("-c", script, "sh")
                .addArgs(args)
                .build();
    }

    /** Returns the name or path of the program. */
    public abstract String program();

    /** Returns the arguments, without the program's own name. */
    @Value.Redacted
    public abstract List<String> args();

    /** Returns the working directory. If it is empty, the command runs in the guest agent's. */
    public abstract Optional<String> directory();

    /** Returns environment variables that add to or override those of the guest agent. */
    @Value.Redacted
    public abstract Map<String, String> env();

    /** Returns the user to run as. If it is empty, the command runs as the guest agent's user. */
    public abstract Optional<String> user();

    /** Returns a copy of the standard input. The default is none. */
    @Value.Default
    @Value.Redacted
    public byte[] stdin() {
        return new byte[0];
    }

    /**
     * Returns the time, rounded up to seconds, after which the guest sends the command SIGTERM, and SIGKILL 5 seconds
     * later. The default is 10 minutes.
     */
    @Value.Default
    public Duration timeout() {
        return Duration.ofMinutes(10);
    }

    @Value.Check
    final void check() {
        Arguments.nonEmpty(program(), "program");
        Arguments.positive(timeout(), "timeout");
    }
}
