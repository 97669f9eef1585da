package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;

/** A command that runs in a guest. It is an interface so that it can be mocked, and is not meant to be implemented. */
public interface RunningCommand extends AutoCloseable {
    /**
     * Returns the command's standard input, which stays open until you close it. What you write follows the bytes of
     * {@link Command#stdin()}. A write blocks while the command is not reading, for at most the command's timeout plus
     * five seconds. Until {@link #await} is called, the output that comes meanwhile is kept in memory, up to the limit
     * of {@link FlintlockClient.Builder#maxReplyBytes}. Once the command has exited, a write fails with its exit code
     * and the end of its standard error.
     */
    OutputStream stdin();

    /**
     * Copies the command's output as it comes, and returns when the command has ended. The command's output is subject
     * to back-pressure until this is called, and whenever a write to one of the streams blocks. Both streams are
     * flushed and left open. Call it once.
     *
     * @return the result, without the output
     * @throws UnavailableException if the host or the agent was not reached, so that the command did not start
     * @throws OutcomeUnknownException if contact was lost, and the command may have run
     * @throws CancellationException if another thread closed this command or its client
     * @throws UncheckedIOException if one of the streams fails, which stops the command
     */
    CommandResult await(OutputStream stdout, OutputStream stderr);

    /**
     * Stops the command unless it has ended: the guest sends it SIGTERM, and then SIGKILL. Any thread may call this.
     */
    @Override
    void close();
}
