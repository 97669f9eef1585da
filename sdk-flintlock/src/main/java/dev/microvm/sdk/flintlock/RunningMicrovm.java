package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A microVM that is deleted when this is closed. It may be shared between threads. It is an interface so that it can be mocked,
 * and is not meant to be implemented.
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

    /** Returns the microVM, with its uid, as it was when it had started. */
    Microvm microvm();

    /** Does {@link FlintlockClient#exec} in this microVM. */
    CommandResult exec(Command command);

    /** Does {@link FlintlockClient#start} in this microVM. */
    RunningCommand start(Command command);

    /** Does {@link FlintlockClient#sshTunnel} to this microVM. */
    SshTunnel sshTunnel(Duration lifetime);

    /**
     * Copies a file or a tree into the guest, with its modes, its files' times and the symbolic links in it.
     *
     * <p>The target is the copy's own name, and its parents are made. A file that has the name is replaced, and a tree is merged
     * into a folder that has it. No file gets its name before all have arrived. The guest needs {@code sh}, {@code tar}, {@code
     * mkdir}, {@code mv}, {@code rm} and {@code chmod}, from GNU or BusyBox.
     *
     * @param target an absolute path, which no shell expands
     * @throws UncheckedIOException if the source cannot be read
     * @throws MicrovmException if the guest cannot store it, with what the guest said
     */
    void copyIn(Path source, String target);

    /** Does {@link #copyIn(Path, String)} with another timeout. */
    void copyIn(Path source, String target, CopyOptions options);

    /**
     * Copies a file or a tree out of the guest, in the way of {@link #copyIn(Path, String)} and within the default {@link
     * CopyOptions}.
     *
     * <p>Whatever the guest sends, nothing is written outside the target. Symbolic links are kept and may point anywhere, so do not
     * follow those of a guest that you do not trust.
     *
     * @throws NotFoundException if the guest has no such file or folder
     * @throws UncheckedIOException if the target cannot be written, or what the guest sends is too large or would leave it
     */
    void copyOut(String source, Path target);

    /** Does {@link #copyOut(String, Path)} with other limits. */
    void copyOut(String source, Path target, CopyOptions options);

    /**
     * Deletes the microVM, which ends its commands. It waits up to 40 seconds for the host to finish, even on an interrupted
     * thread. It may be repeated, and then tries again only if it has failed.
     *
     * @throws MicrovmException if the host could not be asked, or did not finish in time; {@link FlintlockFleet#reap} finds the microVM later
     */
    @Override
    void close();
}
