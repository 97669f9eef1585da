package dev.microvm.sdk.client.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One wait, on the objects of any number of scopes. It belongs to the thread that waits.
 *
 * <p>It first reads the objects itself, so a state that is already reached needs no watch. It then joins the shared
 * informers, and believes each only once it has caught up with that first reading: another wait may have started it,
 * and it may not yet have seen the write that this caller has just made.
 */
public final class Waiter implements AutoCloseable {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

    /** A server that is starting refuses requests for a moment, so a refusal ends a wait only when it repeats. */
    private static final int REFUSALS_TO_GIVE_UP = 3;

    /** After a check that took some time, the wait rests this many times as long, however fast the changes come. */
    private static final int REST_FACTOR = 9;

    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private final Informers informers;
    private final Deadline deadline;
    private final String activity;
    private final List<View> views = new ArrayList<>();
    private final Semaphore news = new Semaphore(0);
    private @Nullable MicrovmException outage;

    /** Begins a wait, where {@code activity} reads like "waiting for Machine lab/a to be ready". */
    public Waiter(Informers informers, Deadline deadline, String activity) {
        this.informers = informers;
        this.deadline = deadline;
        this.activity = activity;
    }

    /**
     * Adds objects to look at.
     *
     * @param shared the scope to watch, kept wide so that other waits can share it
     * @param narrow a scope within it that holds all the relevant objects
     */
    public View view(Scope shared, Scope narrow, Predicate<Tree> relevant) {
        View view = new View(shared, narrow, relevant);
        views.add(view);
        return view;
    }

    /** Runs a check now and after each change until it gives an answer. Returns nothing if time runs out. */
    public <R> Optional<R> until(Supplier<Optional<R>> check) {
        if (!readAll()) {
            return Optional.empty();
        }
        Optional<R> answer = check.get();
        if (answer.isPresent() || deadline.hasPassed()) {
            return answer;
        }
        views.forEach(View::follow);
        do {
            informers.requireOpen();
            long began = System.nanoTime();
            answer = check.get();
            if (answer.isPresent()) {
                return answer;
            }
            noteFailures();
            Duration rest = Duration.ofNanos(System.nanoTime() - began).multipliedBy(REST_FACTOR);
            Backoff.pause(Collections.min(List.of(rest, LONGEST_REST, deadline.remaining())), activity);
        } while (awaitNews());
        return check.get();
    }

    /** Returns the exception for running out of time, which ends with what was {@code lastSeen}. */
    public WaitTimeoutException timedOut(String lastSeen) {
        String message = deadline.timedOut(activity);
        if (views.stream().allMatch(view -> view.firstReading != null)) {
            message += "; last seen: " + lastSeen;
        }
        return new WaitTimeoutException(outage == null ? message : message + ". " + outage.getMessage(), outage);
    }

    /** Returns why the wait is out of touch with the server, if it is. */
    public Optional<MicrovmException> outage() {
        return Optional.ofNullable(outage);
    }

    private boolean readAll() {
        for (int attempt = 1; ; attempt++) {
            try {
                views.stream().filter(view -> view.firstReading == null).forEach(View::read);
                outage = null;
                return true;
            } catch (UnavailableException e) {
                outage = e;
                Backoff.pause(Collections.min(List.of(BACKOFF.after(attempt), deadline.remaining())), activity);
                if (deadline.hasPassed()) {
                    return false;
                }
            }
        }
    }

    private void noteFailures() {
        outage = null;
        for (View view : views) {
            Informer<Tree> informer = requireNonNull(view.lease).informer();
            MicrovmException failure = informer.failure().orElse(null);
            if (failure != null) {
                outage = failure;
                if (!(failure instanceof UnavailableException) && informer.failuresInARow() >= REFUSALS_TO_GIVE_UP) {
                    throw failure;
                }
            }
        }
    }

    private boolean awaitNews() {
        try {
            boolean came = news.tryAcquire(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
            news.drainPermits();
            return came && !deadline.hasPassed();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        }
    }

    @Override
    public void close() {
        views.forEach(View::release);
    }

    /** The relevant objects of one scope, never older than the start of the wait. */
    public final class View {
        private final Scope shared;
        private final Scope narrow;
        private final Predicate<Tree> relevant;
        private final Alarm alarm = new Alarm();
        private @Nullable Listing firstReading;
        private Informers.@Nullable Lease lease;

        private View(Scope shared, Scope narrow, Predicate<Tree> relevant) {
            this.shared = shared;
            this.narrow = narrow;
            this.relevant = relevant;
        }

        public List<Tree> objects() {
            if (firstReading == null) {
                return List.of();
            }
            List<Tree> all = lease != null && hasReached(lease.informer().position(), firstReading.resourceVersion())
                    ? lease.informer().values()
                    : firstReading.items();
            return all.stream().filter(relevant).toList();
        }

        /** Versions are decimal numbers of any size. */
        private static boolean hasReached(String position, String version) {
            return position.length() == version.length()
                    ? position.compareTo(version) >= 0
                    : position.length() > version.length();
        }

        private void read() {
            firstReading = informers.list(narrow, deadline);
        }

        private void follow() {
            lease = informers.lease(shared);
            lease.informer().observe(alarm);
        }

        private void release() {
            if (lease != null) {
                lease.informer().remove(alarm);
                informers.release(lease);
                lease = null;
            }
        }

        /** Wakes the wait once the informer's position covers a relevant change. */
        private final class Alarm implements Informer.Observer<Tree> {
            /** Starts out set, for a change that was under way when the wait joined. */
            private volatile boolean due = true;

            @Override
            public void changed(String key, @Nullable Tree before, @Nullable Tree after) {
                if ((before != null && relevant.test(before)) || (after != null && relevant.test(after))) {
                    due = true;
                }
            }

            @Override
            public void advanced() {
                if (due) {
                    due = false;
                    news.release();
                }
            }

            @Override
            public void stirred() {
                news.release();
            }
        }
    }
}
