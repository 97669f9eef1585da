package dev.microvm.sdk.testing.apiserver;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The clock of a {@link FakeApiServer}. It follows its source until a test sets it. Thread-safe. */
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

    /** Sets the clock to the given time and stops it there. */
    public synchronized void set(Instant time) {
        current = InstantSource.fixed(time);
    }

    /** Advances the clock, whether it is running or stopped. */
    public synchronized void advance(Duration time) {
        current = InstantSource.offset(current, time);
    }

    synchronized void reset() {
        current = source;
    }
}
