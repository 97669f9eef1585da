package dev.microvm.sdk.testing.internal.controller;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The objects that are due for a pass, each once and in turn, and those whose last pass failed. */
public final class WorkQueue {
    private static final Duration FIRST_RETRY = Duration.ofMillis(50);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);

    private final Set<Key> due = new LinkedHashSet<>();
    private final SortedMap<Key, String> failures = new ConcurrentSkipListMap<>();
    private long retryDelay = FIRST_RETRY.toNanos();
    private long retryAt;

    public void add(Key key) {
        due.add(key);
    }

    /** Makes every failed object due, since what it lacked may have come. */
    public void retryFailed() {
        due.addAll(failures.keySet());
    }

    /** Returns why each failed object failed. Any thread may call this. */
    public SortedMap<Key, String> failures() {
        return new TreeMap<>(failures);
    }

    boolean isEmpty() {
        return due.isEmpty();
    }

    Key take() {
        Key next = due.iterator().next();
        due.remove(next);
        return next;
    }

    void clear() {
        due.clear();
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

    /** Makes the failed objects due if their pause is over, and doubles the next pause. */
    void retryIfTime() {
        if (nanosToRetry() <= 0) {
            retryFailed();
            retryDelay = Math.min(2 * retryDelay, LONGEST_RETRY.toNanos());
            retryAt = System.nanoTime() + retryDelay;
        }
    }
}
