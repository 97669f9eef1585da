package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** When to stop waiting for a microVM to be created. */
@Value.Immutable
@ValueStyle
abstract class AbstractWaitOptions {
    /** Returns options with only a timeout. */
    public static WaitOptions of(Duration timeout) {
        return WaitOptions.builder().timeout(timeout).build();
    }

    /** Returns the longest time to wait. */
    public abstract Duration timeout();

    /**
     * Returns how many failed attempts by the host the wait tolerates. With 0 it gives up at the first. Without a limit
     * the wait can be long: a host keeps a microVM with a bad image pending for about 18 minutes.
     */
    public abstract OptionalInt maxRetries();

    @Value.Check
    final void checkRetries() {
        if (maxRetries().orElse(0) < 0) {
            throw new IllegalArgumentException("maxRetries cannot be negative");
        }
    }
}
