package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/** The result of {@link FlintlockFleet#reap}. A host that failed partway through is in both maps. */
@Value.Immutable
@ValueStyle
abstract class AbstractReapResult {
    /** Returns the microVMs that were deleted, or in a dry run would be, by endpoint. */
    public abstract Map<String, List<Microvm>> deleted();

    /** Returns the error of each host that failed, by endpoint. These hosts may still have old microVMs. */
    public abstract Map<String, MicrovmException> failures();

    /** Tells whether the call succeeded on every host. */
    public boolean succeeded() {
        return failures().isEmpty();
    }
}
