package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a command ended and what it wrote. {@code toString()} leaves out the output. */
// Unlike the other value classes, this one is not generated: generated code would hold a
// large output twice while copying it.
public final class CommandResult extends AbstractCommandResult {
    private final int exitCode;
    private final ByteString stdout;
    private final ByteString stderr;
    private final Optional<String> agentError;
    private final boolean timedOut;

    private CommandResult(
            int exitCode, ByteString stdout, ByteString stderr, Optional<String> agentError, boolean timedOut) {
        this.exitCode = exitCode;
        this.stdout = stdout;
        this.stderr = stderr;
        this.agentError = agentError;
        this.timedOut = timedOut;
    }

    /** Returns a result with this exit code and standard output, as a mock might. */
    public static CommandResult of(int exitCode, String stdout) {
        return builder().exitCode(exitCode).stdoutBytes(stdout.getBytes(UTF_8)).build();
    }

    /** Returns a builder, which needs an exit code. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a builder that starts with this result. */
    public Builder toBuilder() {
        return builder().from(this);
    }

    /** Returns the exit code: 127 if the program could not start, 126 for an unknown user, 128 + n after signal n. */
    public int exitCode() {
        return exitCode;
    }

    /** Returns a copy of the standard output. */
    public byte[] stdoutBytes() {
        return stdout.toByteArray();
    }

    /** Returns a copy of the standard error. */
    public byte[] stderrBytes() {
        return stderr.toByteArray();
    }

    /** Returns an error from the guest agent itself, for example that it could not start the program. */
    public Optional<String> agentError() {
        return agentError;
    }

    /**
     * Tells whether the command was killed by SIGTERM or SIGKILL after its timeout had passed. This is inferred,
     * because guests do not report timeouts.
     */
    public boolean timedOut() {
        return timedOut;
    }

    /** Tells whether the exit code is 0. */
    public boolean succeeded() {
        return exitCode == 0;
    }

    /** Returns the standard output, read as UTF-8. */
    public String stdout() {
        return stdout.toStringUtf8();
    }

    /** Returns the standard error, read as UTF-8. */
    public String stderr() {
        return stderr.toStringUtf8();
    }

    CommandResult withOutput(ByteString newStdout, ByteString newStderr) {
        return new CommandResult(exitCode, newStdout, newStderr, agentError, timedOut);
    }

    /** Returns a copy with another exit code. */
    public CommandResult withExitCode(int value) {
        return toBuilder().exitCode(value).build();
    }

    /** Returns a copy with other standard output. */
    public CommandResult withStdoutBytes(byte... value) {
        return toBuilder().stdoutBytes(value).build();
    }

    /** Returns a copy with other standard error. */
    public CommandResult withStderrBytes(byte... value) {
        return toBuilder().stderrBytes(value).build();
    }

    /** Returns a copy with this guest agent error. */
    public CommandResult withAgentError(String value) {
        return toBuilder().agentError(value).build();
    }

    /** Returns a copy with this guest agent error, or with none if the value is empty. */
    public CommandResult withAgentError(Optional<String> value) {
        return toBuilder().agentError(value).build();
    }

    /** Returns a copy with another value of {@link CommandResult#timedOut()}. */
    public CommandResult withTimedOut(boolean value) {
        return toBuilder().timedOut(value).build();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CommandResult that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<Object> parts() {
        return List.of(exitCode, stdout, stderr, agentError, timedOut);
    }

    @Override
    public String toString() {
        return "CommandResult{exitCode=" + exitCode + ", stdoutBytes=<hidden>, stderrBytes=<hidden>"
                + agentError.map(error -> ", agentError=" + error).orElse("") + ", timedOut=" + timedOut + "}";
    }

    /** Collects the parts of a result. It is not thread-safe. */
    public static final class Builder {
        private @Nullable Integer exitCode;
        private ByteString stdout = ByteString.EMPTY;
        private ByteString stderr = ByteString.EMPTY;
        private Optional<String> agentError = Optional.empty();
        private boolean timedOut;

        private Builder() {}

        /** Copies the values of an existing result into this builder. */
        public Builder from(CommandResult result) {
            stdout = result.stdout;
            stderr = result.stderr;
            return exitCode(result.exitCode)
                    .agentError(result.agentError.or(() -> agentError))
                    .timedOut(result.timedOut);
        }

        /** Sets the exit code. */
        public Builder exitCode(int value) {
            exitCode = value;
            return this;
        }

        /** Sets the standard output. */
        public Builder stdoutBytes(byte... value) {
            stdout = ByteString.copyFrom(value);
            return this;
        }

        /** Sets the standard error. */
        public Builder stderrBytes(byte... value) {
            stderr = ByteString.copyFrom(value);
            return this;
        }

        /** Sets the guest agent error. */
        public Builder agentError(String value) {
            agentError = Optional.of(value);
            return this;
        }

        /** Sets the guest agent error, or clears it if the value is empty. */
        public Builder agentError(Optional<String> value) {
            agentError = requireNonNull(value, "agentError");
            return this;
        }

        /** Sets the value of {@link CommandResult#timedOut()}. */
        public Builder timedOut(boolean value) {
            timedOut = value;
            return this;
        }

        /**
         * Returns the result.
         *
         * @throws IllegalStateException if the exit code is not set
         */
        public CommandResult build() {
            if (exitCode == null) {
                throw new IllegalStateException("A CommandResult needs an exitCode");
            }
            return new CommandResult(exitCode, stdout, stderr, agentError, timedOut);
        }
    }
}
