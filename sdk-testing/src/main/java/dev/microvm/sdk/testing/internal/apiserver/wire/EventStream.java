package dev.microvm.sdk.testing.internal.apiserver.wire;

import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** The body of a watch. The connection pulls from it, on one thread, only as fast as its client reads. */
public interface EventStream {
    /**
     * Starts the stream.
     *
     * @param timers runs tasks on the connection's thread
     * @param wake may be called from any thread, when there may be more to pull
     */
    void open(ScheduledExecutorService timers, Runnable wake);

    /** Returns the next line, or null if there is none for now. */
    byte @Nullable [] poll();

    /** Tells whether the last line has been pulled. */
    boolean isFinished();

    /** Tells whether the stream cannot go on, so that a client which is not reading should be dropped. */
    boolean isOverrun();

    void close();
}
