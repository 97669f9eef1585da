package dev.microvm.sdk.client.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a wait's rounds on the client's workers, one at a time, and completes its future on a callback thread. */
final class BackgroundWait<R> {
    private final Informers informers;
    private final Waiter waiter;
    private final Waiter.Goal<R> goal;
    private final CompletableFuture<R> future = new CompletableFuture<>();
    private final List<Runnable> cleanUps = new ArrayList<>();
    private @Nullable ScheduledFuture<?> next;
    private Deadline rested = Deadline.after(Duration.ZERO);
    private boolean running;
    private boolean woken;
    private boolean over;

    BackgroundWait(Informers informers, Waiter waiter, Waiter.Goal<R> goal) {
        this.informers = informers;
        this.waiter = waiter;
        this.goal = goal;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The dependent only cleans up.
    synchronized CompletableFuture<R> start() {
        cleanUps.add(informers.onClose(() -> fail(new IllegalStateException("The client is closed"))));
        // An unresponsive server can block every worker past this wait's deadline.
        Future<?> overdue = informers
                .callbacks()
                .executeAfter(
                        waiter.end().remaining().plusSeconds(1),
                        () -> fail(goal.timedOut(
                                new UnavailableException("The client's requests are not being answered in time"))));
        cleanUps.add(() -> overdue.cancel(false));
        future.whenComplete((answer, failure) -> stop());
        schedule(Duration.ZERO);
        return future;
    }

    synchronized void wake() {
        if (!woken && !running && !over && next != null && next.cancel(false)) {
            schedule(rested.remaining());
        }
        woken = true;
    }

    private void schedule(Duration delay) {
        next = informers.workers().schedule(this::round, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void round() {
        synchronized (this) {
            // A task that was cancelled just as it began still gets here, as well as the task that replaced it.
            if (over || running) {
                return;
            }
            requireNonNull(next).cancel(false);
            running = true;
            woken = false;
        }
        Runnable outcome;
        try {
            outcome = waiter.round(goal)
                    .<Runnable>map(answer -> () -> future.complete(answer))
                    .orElse(null);
        } catch (Throwable e) {
            outcome = () -> future.completeExceptionally(e);
        }
        synchronized (this) {
            running = false;
            if (outcome == null && !over) {
                rested = Deadline.after(waiter.rest());
                schedule(woken ? waiter.rest() : Collections.max(List.of(waiter.rest(), waiter.patience())));
                return;
            }
        }
        stop();
        if (outcome != null) {
            informers.callbacks().execute(outcome);
        }
    }

    private void fail(RuntimeException failure) {
        stop();
        informers.callbacks().execute(() -> future.completeExceptionally(failure));
    }

    /** Frees all that the wait holds. A round that is running is not cut off, and calls this again when it is over. */
    private synchronized void stop() {
        over = true;
        cleanUps.forEach(Runnable::run);
        cleanUps.clear();
        if (next != null) {
            next.cancel(false);
        }
        if (!running) {
            waiter.release();
        }
    }
}
