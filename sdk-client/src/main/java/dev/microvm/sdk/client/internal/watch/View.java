package dev.microvm.sdk.client.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one selection as a wait sees them. It first reads them itself, so a state that is already reached
 * needs no watch. It trusts a shared watch only once that has caught up with this read: another wait may have started
 * the watch, which may not yet have seen the write that this caller has just made.
 */
final class View implements SharedWatch.Follower {
    /** A server that is starting refuses requests for a moment, so a refusal ends a wait only when it repeats. */
    private static final int REFUSALS_TO_GIVE_UP = 3;

    private final Informers informers;
    private final Selection selection;
    private final Runnable wake;
    private @Nullable Listing reading;
    private boolean mustRead = true;
    private @Nullable SharedWatch watch;
    private boolean polled;

    View(Informers informers, Selection selection, Runnable wake) {
        this.informers = informers;
        this.selection = selection;
        this.wake = wake;
    }

    boolean mustRead() {
        return mustRead;
    }

    boolean isPolled() {
        return polled;
    }

    void readAgain() {
        mustRead = true;
    }

    List<Tree> objects(Deadline deadline) {
        if (mustRead) {
            reading = informers.read(selection, deadline);
            mustRead = false;
        }
        if (reading != null && watch != null && watch.hasReached(reading.resourceVersion())) {
            reading = null;
        }
        return reading != null ? reading.items() : requireNonNull(watch).objects(selection.key());
    }

    /** Joins a watch unless it has one, and tells whether it did, since the watch may already be ahead. */
    boolean follow() {
        if (watch != null
                && !watch.all().scope().equals(selection.scope())
                && watch.failure().filter(ForbiddenException.class::isInstance).isPresent()) {
            informers.forbid(watch);
            release();
            mustRead |= reading == null;
        }
        if (watch != null) {
            return false;
        }
        watch = informers.follow(selection, this).orElse(null);
        setPolled(watch == null);
        return watch != null || mustRead;
    }

    /** Returns the watch's current failure, and throws it if waiting will not fix it. */
    Optional<MicrovmException> failure() {
        MicrovmException failure = watch == null ? null : watch.failure().orElse(null);
        if (watch == null || failure == null) {
            return Optional.empty();
        }
        boolean hasFallback =
                failure instanceof ForbiddenException && !watch.all().scope().equals(selection.scope());
        if (!(failure instanceof UnavailableException)
                && !hasFallback
                && watch.informer().failuresInARow() >= REFUSALS_TO_GIVE_UP) {
            throw failure;
        }
        return Optional.of(failure);
    }

    void release() {
        if (watch != null) {
            informers.release(watch, selection, this);
            watch = null;
        }
        setPolled(false);
    }

    private void setPolled(boolean now) {
        informers.countPolled(Boolean.compare(now, polled));
        polled = now;
    }

    @Override
    public void changed(String key) {
        wake.run();
    }

    @Override
    public void stateChanged() {
        wake.run();
    }
}
