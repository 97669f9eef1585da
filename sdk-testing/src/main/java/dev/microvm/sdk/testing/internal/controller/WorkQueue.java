package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The objects that are due for a pass, each once, and those whose last pass failed.
 *
 * <p>Kinds come in a fixed order, and the objects of a kind in turn. With owned objects first, an owner sums up several
 * of their changes in one write.
 */
public final class WorkQueue {
    private static final Duration FIRST_RETRY = Duration.ofMillis(50);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);

    private final Map<Kind, Set<Key>> due = new LinkedHashMap<>();
    private final SortedMap<Key, String> failures = new ConcurrentSkipListMap<>();
    private long retryDelay = FIRST_RETRY.toNanos();
    private long retryAt;

    /** Creates a queue for the kinds that have a controller, given in order of priority. */
    public WorkQueue(List<Kind> order) {
        order.forEach(kind -> due.put(kind, new LinkedHashSet<>()));
    }

    public void add(Key key) {
        Set<Key> keys = due.get(key.kind());
        if (keys != null) {
            keys.add(key);
        }
    }

    /** Queues every failed object again, since what it was missing may exist now. */
    public void retryFailed() {
        failures.keySet().forEach(this::add);
    }

    /** Returns why each failed object failed. Any thread may call this. */
    public SortedMap<Key, String> failures() {
        return new TreeMap<>(failures);
    }

    Set<Kind> kinds() {
        return due.keySet();
    }

    boolean isEmpty() {
        return mostUrgent().isEmpty();
    }

    Key take() {
        Iterator<Key> keys = mostUrgent().iterator();
        Key next = keys.next();
        keys.remove();
        return next;
    }

    private Set<Key> mostUrgent() {
        for (Set<Key> keys : due.values()) {
            if (!keys.isEmpty()) {
                return keys;
            }
        }
        return Set.of();
    }

    void clear() {
        due.values().forEach(Set::clear);
    }

    void succeeded(Key key) {
        failures.remove(key);
    }

    void failed(Key key, String message) {
        if (failures.put(key, message) == null) {
            retryDelay = FIRST_RETRY.toNanos();
            retryAt = System.nanoTime() + retryDelay;
        }
    }

    long nanosToRetry() {
        return failures.isEmpty() ? Long.MAX_VALUE : retryAt - System.nanoTime();
    }

    /**
     * Makes the failed objects due if their pause is over, and doubles the next pause. They wait for all other work, which
     * slow failures of an urgent kind would otherwise hold up for ever.
     */
    void retryIfTime() {
        if (nanosToRetry() <= 0 && isEmpty()) {
            retryFailed();
            retryDelay = Math.min(2 * retryDelay, LONGEST_RETRY.toNanos());
            retryAt = System.nanoTime() + retryDelay;
        }
    }
}
