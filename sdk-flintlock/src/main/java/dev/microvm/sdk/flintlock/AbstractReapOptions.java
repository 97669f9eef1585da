package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** Settings for one reap. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractReapOptions {
    /** Tells whether it only reports what it would delete. Off by default. */
    @Value.Default
    public boolean dryRun() {
        return false;
    }
}
