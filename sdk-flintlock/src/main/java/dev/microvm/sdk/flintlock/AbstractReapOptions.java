package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** Options for {@link FlintlockFleet#reap}. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractReapOptions {
    /** Tells whether the call only reports what it would delete. The default is false. */
    @Value.Default
    public boolean dryRun() {
        return false;
    }
}
