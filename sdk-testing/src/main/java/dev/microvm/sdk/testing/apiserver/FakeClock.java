package dev.microvm.sdk.testing.apiserver;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The time on a {@link FakeApiServer}. It runs with its source until a test sets it. Thread-safe. */
public final class FakeClock implements InstantSource {
    private final InstantSource source;
    private InstantSource current;

    FakeClock(InstantSource source) {
        this.source = source;
        this.current = source;
    }

    @Override
    public synchronized Instant instant() {
        return current.instant();
    }

    /** Stops the clock at a time. */
    public synchronized void set(Instant time) {
        current = InstantSource.fixed(time);
    }

    /** Moves the clock, be it running or stopped. */
    public synchronized void advance(Duration time) {
        current = InstantSource.offset(current, time);
    }

    synchronized void reset() {
        current = source;
    }
}
