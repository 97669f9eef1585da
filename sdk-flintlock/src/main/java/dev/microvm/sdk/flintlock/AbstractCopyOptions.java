package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import org.immutables.value.Value;

/** Limits on one copy. Those of size hold for what comes out of a guest, which is not trusted. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractCopyOptions {
    /** Returns the time that the copy may take. The default is 10 minutes. */
    @Value.Default
    public Duration timeout() {
        return Duration.ofMinutes(10);
    }

    /** Returns the most bytes that all files together may have. The default is 4 GiB. */
    @Value.Default
    public long maxBytes() {
        return 4L << 30;
    }

    /** Returns the most files, folders and links. The default is 100,000. */
    @Value.Default
    public int maxEntries() {
        return 100_000;
    }

    @Value.Check
    final void check() {
        Arguments.positive(timeout(), "timeout");
        Arguments.positive(maxEntries(), "maxEntries");
        if (maxBytes() < 0) {
            throw new IllegalArgumentException("maxBytes cannot be negative");
        }
    }
}
