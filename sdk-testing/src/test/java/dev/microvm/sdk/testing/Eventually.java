package dev.microvm.sdk.testing;

import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Waits for a condition that nothing signals. */
public final class Eventually {
    private Eventually() {}

    /** Runs assertions until they pass, and throws the last failure if they never do. */
    public static void eventually(Runnable assertions) {
        Deadline deadline = Deadline.after(Labs.PATIENCE);
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError e) {
                if (deadline.hasPassed()) {
                    throw e;
                }
                Backoff.pause(Duration.ofMillis(5), "waiting for a condition");
            }
        }
    }

    /** Starts a task on a thread of its own. */
    public static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
        return CompletableFuture.supplyAsync(
                task, work -> DaemonThreads.create("test-background", work).start());
    }
}
