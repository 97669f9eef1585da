package dev.microvm.sdk.testing.internal.apiserver.wire;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** The body of a watch. The connection pulls from it, on one thread, only as fast as its client reads. */
public interface EventStream {
    /** Starts the stream. Any thread may then run {@code wake}, when there may be more to pull. */
    void open(Runnable wake);

    /** Starts the bookmarks and the timeout, on the thread that pulls. */
    void schedule(ScheduledExecutorService timers);

    /** Returns the next event, or null if there is none for now. */
    @Nullable
    Tree poll();

    /** Tells whether the last event has been pulled. */
    boolean isFinished();

    /** Tells whether the stream cannot go on, so that a client which is not reading should be dropped. */
    boolean isOverrun();

    void close();
}
