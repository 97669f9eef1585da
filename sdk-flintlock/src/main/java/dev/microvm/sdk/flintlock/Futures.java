package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs work where an interrupt of the caller cannot cut it off, and waits for such work. */
final class Futures {
    private Futures() {}

    static <T> CompletableFuture<T> start(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Futures::run);
    }

    static void run(Runnable work) {
        DaemonThreads.create("flintlock-job", work).start();
    }

    /** Waits for the work, ignoring interrupts, and rethrows its exception if it failed. */
    static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Waits until the deadline at most, and tells whether the work has ended, successfully or not. */
    static boolean await(Future<?> work, Deadline deadline, String activity) {
        try {
            work.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException e) {
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        }
    }
}
