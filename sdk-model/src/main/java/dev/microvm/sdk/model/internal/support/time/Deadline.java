package dev.microvm.sdk.model.internal.support.time;

import java.time.Duration;

/** A moment on the monotonic clock by which something must be done. */
public final class Deadline {
    /** A century: effectively unlimited, and small enough that sums of nanoseconds cannot overflow. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final Duration timeout;
    private final long endNanos;

    private Deadline(Duration timeout) {
        this.timeout = timeout;
        this.endNanos = System.nanoTime() + (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
    }

    public static Deadline after(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("A timeout cannot be negative, but this one is " + timeout);
        }
        return new Deadline(timeout);
    }

    /** Returns the time that was allowed at the start. */
    public Duration timeout() {
        return timeout;
    }

    /** Returns how the message of a timeout begins, for an activity such as "waiting for lab". */
    public String timedOut(String activity) {
        return "Timed out after " + Durations.format(timeout) + " " + activity;
    }

    /** Returns the time that is left, which is never negative. */
    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
    }

    public boolean hasPassed() {
        return remaining().isZero();
    }
}
