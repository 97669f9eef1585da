package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/** How the microVMs on a fleet's hosts differ from those that should be there. One that is being deleted counts as gone. */
@Value.Immutable
@ValueStyle
abstract class AbstractDrift {
    /** Returns the microVMs that nobody expects, by endpoint. */
    public abstract Map<String, List<Microvm>> orphaned();

    /** Returns the expected entries, as they were given, that are certainly not there. */
    public abstract List<String> missing();

    /** Returns the expected entries that were not seen, and may be on a host that failed or is not in the fleet. */
    public abstract List<String> unverified();

    /** Returns why hosts could not be listed, by endpoint. */
    public abstract Map<String, MicrovmException> failures();

    /** Tells whether every host answered, and has just what is expected. */
    public boolean inSync() {
        return orphaned().isEmpty()
                && missing().isEmpty()
                && unverified().isEmpty()
                && failures().isEmpty();
    }
}
