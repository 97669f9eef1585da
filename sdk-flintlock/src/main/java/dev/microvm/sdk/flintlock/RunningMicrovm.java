package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A microVM that is deleted when this is closed. It may be shared between threads. It is an interface so that it can be
 * mocked, and is not meant to be implemented.
 *
 * <pre>{@code
 * try (RunningMicrovm vm = host.launch(spec, Duration.ofMinutes(5))) {
 *   vm.copyIn(Path.of("src"), "/src");
 *   CommandResult result = vm.exec(Command.of("make", "test").withDirectory("/src"));
 *   vm.copyOut("/src/out", Path.of("out"));
 * }
 * }</pre>
 *
 * <p>Commands, copies and tunnels need a spec with {@code allowGuestAgent}. After {@link #close} they throw {@link
 * IllegalStateException}.
 */
public interface RunningMicrovm extends AutoCloseable {
    /** Returns the host and port of the microVM's host. */
    String endpoint();

    /** Returns the microVM, including its uid, as the host reported it once it had started. */
    Microvm microvm();

    /** Runs a command in this microVM, as {@link FlintlockClient#exec} does. */
    CommandResult exec(Command command);

    /** Starts a command in this microVM, as {@link FlintlockClient#start} does. */
    RunningCommand start(Command command);

    /** Opens a tunnel to this microVM, as {@link FlintlockClient#sshTunnel} does. */
    SshTunnel sshTunnel(Duration lifetime);

    /**
     * Copies a file or a directory tree into the guest, preserving permissions, file modification times and symbolic
     * links.
     *
     * <p>The target is the path of the copy itself, and missing parent directories are created. An existing file is
     * replaced, and a tree is merged into an existing directory. Files are moved into place only after all of them have
     * arrived. The guest needs {@code sh}, {@code tar}, {@code mkdir}, {@code mv}, {@code rm} and {@code chmod}, from
     * GNU or BusyBox.
     *
     * @param target an absolute path, which no shell expands
     * @throws UncheckedIOException if the source cannot be read
     * @throws MicrovmException if the guest cannot store it; the message includes the guest's error
     */
    void copyIn(Path source, String target);

    /** Works like {@link #copyIn(Path, String)}, with the timeout from the options. */
    void copyIn(Path source, String target, CopyOptions options);

    /**
     * Copies a file or a directory tree out of the guest, within the limits of the default {@link CopyOptions}. The
     * target is treated as in {@link #copyIn(Path, String)}.
     *
     * <p>Whatever the guest sends, nothing is written outside the target. Symbolic links are kept and may point
     * anywhere, so do not follow those of a guest that you do not trust.
     *
     * @throws NotFoundException if the guest has no such file or folder
     * @throws UncheckedIOException if the target cannot be written, or what the guest sends is too large or would land
     *     outside the target
     */
    void copyOut(String source, Path target);

    /** Works like {@link #copyOut(String, Path)}, with the limits from the options. */
    void copyOut(String source, Path target, CopyOptions options);

    /**
     * Deletes the microVM, which ends its commands. It waits up to 40 seconds for the host to finish, even on an
     * interrupted thread. Calling it again does nothing, unless the earlier call failed.
     *
     * @throws MicrovmException if the host could not be asked, or had not accepted the deletion when time ran out;
     *     {@link FlintlockFleet#reap} finds the microVM later
     */
    @Override
    void close();
}
