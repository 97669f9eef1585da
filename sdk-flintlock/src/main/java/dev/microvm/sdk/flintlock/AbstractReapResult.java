package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/** What a reap has done. A host that failed halfway is in both maps. */
@Value.Immutable
@ValueStyle
abstract class AbstractReapResult {
    /** Returns the microVMs that were deleted, or in a dry run would be, by endpoint. */
    public abstract Map<String, List<Microvm>> deleted();

    /** Returns why hosts could not be asked, by endpoint. They may have more. */
    public abstract Map<String, MicrovmException> failures();

    /** Tells whether every host did what was asked. */
    public boolean succeeded() {
        return failures().isEmpty();
    }
}
