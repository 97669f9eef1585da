package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/**
 * The difference between the microVMs on a fleet's hosts and the expected ones. A microVM that is being deleted counts
 * as gone.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractDrift {
    /** Returns the microVMs that exist but were not expected, by endpoint. */
    public abstract Map<String, List<Microvm>> orphaned();

    /** Returns the expected entries, as they were given, that are certainly not there. */
    public abstract List<String> missing();

    /** Returns the expected entries that were not seen, and may be on a host that failed or is not in the fleet. */
    public abstract List<String> unverified();

    /** Returns why hosts could not be listed, by endpoint. */
    public abstract Map<String, MicrovmException> failures();

    /** Tells whether every host answered and the hosts have exactly the expected microVMs. */
    public boolean inSync() {
        return orphaned().isEmpty()
                && missing().isEmpty()
                && unverified().isEmpty()
                && failures().isEmpty();
    }
}
