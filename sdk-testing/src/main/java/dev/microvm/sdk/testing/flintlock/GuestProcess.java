package dev.microvm.sdk.testing.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.flintlock.Command;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run of a {@link GuestScript}: what was asked of it, and its streams. */
public final class GuestProcess {
    private final String uid;
    private final Command command;
    private final InputStream stdin;
    private final OutputStream stdout;
    private final OutputStream stderr;
    private final Consumer<String> agentErrors;
    private final Function<String, Path> files;

    GuestProcess(
            String uid,
            Command command,
            InputStream stdin,
            OutputStream stdout,
            OutputStream stderr,
            Consumer<String> agentErrors,
            Function<String, Path> files) {
        this.files = files;
        this.uid = uid;
        this.command = command;
        this.stdin = stdin;
        this.stdout = stdout;
        this.stderr = stderr;
        this.agentErrors = agentErrors;
    }

    /** Returns the uid of the microVM. */
    public String uid() {
        return uid;
    }

    /** Returns the command, without its input. A shell command is {@code sh} with {@code -c}, and a tunnel is {@code sshd}. */
    public Command command() {
        return command;
    }

    /** Returns one of the guest's files, as {@link FakeFlintlock#file} does. A relative path starts from the command's directory. */
    public Path file(String path) {
        return files.apply(command.directory().orElse("/")).resolve(path);
    }

    /** Returns the caller's input as it comes. */
    public InputStream stdin() {
        return stdin;
    }

    /** Returns the standard output. A write blocks while the caller is not reading. */
    public OutputStream stdout() {
        return stdout;
    }

    /** Returns the standard error, which a tunnel discards. */
    public OutputStream stderr() {
        return stderr;
    }

    /** Writes text to the standard output, in UTF-8. */
    public void print(String text) throws IOException {
        stdout.write(text.getBytes(UTF_8));
    }

    /**
     * Reports an error from the guest agent itself, such as {@code lookup user "ci": unknown user}, which a real agent
     * sends with exit code 126.
     */
    public void reportAgentError(String text) {
        agentErrors.accept(text);
    }
}
