package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The next time at which each cluster needs a pass although nothing has changed, such as the end of a timeout. */
public final class Timers {
    private final Map<Key, Instant> next = new HashMap<>();
    private final InstantSource clock;

    Timers(InstantSource clock) {
        this.clock = clock;
    }

    /** Tells whether a time has come. If not, the cluster that {@code member} belongs to is due when it does. */
    public boolean hasCome(Instant time, CapiObject member) {
        if (!clock.instant().isBefore(time)) {
            return true;
        }
        next.merge(Key.clusterOf(member), time, (a, b) -> a.isBefore(b) ? a : b);
        return false;
    }

    /** Returns the clusters whose time has come, each once. */
    public List<Key> takeDue() {
        Instant now = clock.instant();
        List<Key> due = next.entrySet().stream()
                .filter(timer -> !now.isBefore(timer.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        due.forEach(next::remove);
        return due;
    }
}
