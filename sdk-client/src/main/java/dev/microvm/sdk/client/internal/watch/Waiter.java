package dev.microvm.sdk.client.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One wait. It runs a check now and after each change to what the check has looked at, until that gives an answer. A
 * check does not block for longer than its requests take, so {@link #submit} needs no thread between checks. The wait
 * continues through outages.
 */
public final class Waiter {
    /** What is waited for. One thread at a time runs it. */
    public interface Goal<R> {
        /** Looks at {@link Waiter#objects}, and may write. Returns nothing to go on waiting, and throws to give up. */
        Optional<R> check();

        /**
         * Returns the exception for running out of time. If {@code outage} is set, it must make no request, and may be
         * called from any thread.
         */
        RuntimeException timedOut(@Nullable MicrovmException outage);
    }

    /** How long past the deadline the last writes and a diagnosis may go on, all together. */
    public static final Duration GRACE = Duration.ofSeconds(5);

    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));
    private static final Duration PAUSE_AFTER_NO_PROGRESS = Duration.ofMillis(200);

    /** After a check that took some time, the wait rests this many times as long, however fast the changes come. */
    private static final int REST_FACTOR = 9;

    private static final Duration MAX_REST = Duration.ofSeconds(1);

    private final Informers informers;
    private final Deadline deadline;
    private final Deadline end;
    private final String activity;
    private final Map<Selection, View> views = new HashMap<>();
    private final Set<Selection> lookedAt = new HashSet<>();
    private volatile Runnable wake = () -> {};
    private @Nullable Deadline nextPoll;
    private @Nullable Duration retry;
    private int outages;
    private boolean hasRead;
    private Duration rest = Duration.ZERO;
    private Duration patience = Duration.ZERO;

    /** Begins a wait, where {@code activity} reads like "waiting for Machine lab/a to be ready". */
    public Waiter(Informers informers, Deadline deadline, String activity) {
        this.informers = informers;
        this.deadline = deadline;
        this.end = Deadline.after(deadline.remaining().plus(GRACE));
        this.activity = activity;
    }

    /** Returns the time by which all of the wait's requests must be over. */
    public Deadline end() {
        return end;
    }

    /** Returns the objects of a selection, never older than the start of the wait or its last write. */
    public List<Tree> objects(Selection selection) {
        lookedAt.add(selection);
        View view = views.computeIfAbsent(selection, unused -> new View(informers, selection, () -> wake.run()));
        hasRead |= view.mustRead();
        return view.objects(deadline);
    }

    /** Runs the check again on freshly read objects: at once if it has made progress, and otherwise after a pause. */
    public void checkAgain(boolean madeProgress) {
        retry = madeProgress ? Duration.ZERO : PAUSE_AFTER_NO_PROGRESS;
        views.values().forEach(View::readAgain);
    }

    /** Waits on this thread. */
    public <R> R await(Goal<R> goal) {
        Semaphore news = new Semaphore(0);
        wake = news::release;
        Runnable forget = informers.onClose(wake);
        try {
            while (true) {
                news.drainPermits();
                Optional<R> answer = round(goal);
                if (answer.isPresent()) {
                    return answer.get();
                }
                Deadline due = Deadline.after(patience);
                Backoff.pause(rest, activity);
                boolean unused = news.tryAcquire(due.remaining().toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        } finally {
            forget.run();
            release();
        }
    }

    /** Waits on the client's threads. */
    public <R> CompletableFuture<R> submit(Goal<R> goal) {
        BackgroundWait<R> background = new BackgroundWait<>(informers, this, goal);
        wake = background::wake;
        return background.start();
    }

    /** Returns the minimum delay between the last round and the next. */
    Duration rest() {
        return rest;
    }

    /** Returns the maximum delay between the last round and the next, which applies if nothing changes. */
    Duration patience() {
        return patience;
    }

    /** Runs the check once, and works out when to run it next. */
    <R> Optional<R> round(Goal<R> goal) {
        informers.requireOpen();
        boolean isLast = deadline.hasPassed();
        if (nextPoll != null && (isLast || nextPoll.hasPassed())) {
            nextPoll = null;
            views.values().stream().filter(View::isPolled).forEach(View::readAgain);
        }
        lookedAt.clear();
        retry = null;
        hasRead = false;
        long began = System.nanoTime();
        MicrovmException outage;
        try {
            Optional<R> answer = goal.check();
            if (answer.isPresent()) {
                return answer;
            }
            outages = 0;
            Duration cost = hasRead ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - began);
            rest = Collections.min(List.of(cost.multipliedBy(REST_FACTOR), MAX_REST));
            outage = followViews();
        } catch (UnavailableException | OutcomeUnknownException e) {
            outage = e;
            if (e instanceof OutcomeUnknownException) {
                checkAgain(false);
            }
            retry = BACKOFF.after(++outages);
        }
        boolean goesOn = Duration.ZERO.equals(retry) && !end.hasPassed();
        if (deadline.hasPassed() && !goesOn) {
            throw goal.timedOut(outage);
        }
        if (retry != null) {
            rest = retry;
            patience = retry;
        }
        rest = Collections.min(List.of(rest, deadline.remaining()));
        patience = Collections.min(List.of(patience, deadline.remaining()));
        return Optional.empty();
    }

    /** Watches what the check has looked at, and nothing else. Returns the failure of a watch, if any has one. */
    private @Nullable MicrovmException followViews() {
        for (Selection selection : List.copyOf(views.keySet())) {
            if (!lookedAt.contains(selection)) {
                requireNonNull(views.remove(selection)).release();
            }
        }
        boolean joined = false;
        MicrovmException outage = null;
        for (View view : views.values()) {
            joined |= retry == null && !deadline.hasPassed() && view.follow();
            outage = view.failure().orElse(outage);
        }
        if (nextPoll == null && views.values().stream().anyMatch(View::isPolled)) {
            nextPoll = Deadline.after(informers.pollInterval());
        }
        patience = joined
                ? Duration.ZERO
                : Objects.requireNonNullElse(nextPoll, deadline).remaining();
        return outage;
    }

    void release() {
        views.values().forEach(View::release);
        views.clear();
    }
}
