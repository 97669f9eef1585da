package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import org.immutables.value.Value;

/** Limits on one copy. The size limits apply only to copies out of a guest, because guests are not trusted. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractCopyOptions {
    /** Returns the maximum duration of the copy. The default is 10 minutes. */
    @Value.Default
    public Duration timeout() {
        return Duration.ofMinutes(10);
    }

    /** Returns the maximum total size of the files, in bytes. The default is 4 GiB. */
    @Value.Default
    public long maxBytes() {
        return 4L << 30;
    }

    /** Returns the maximum number of files, directories and links. The default is 100,000. */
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
