package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import org.immutables.value.Value;

/**
 * What each host of a fleet answered. Every endpoint is in exactly one of the two maps.
 *
 * @param <T> one host's answer
 */
@Value.Immutable
@ValueStyle
abstract class AbstractFleetResult<T> {
    /** Returns the answers by endpoint. */
    public abstract Map<String, T> results();

    /** Returns the error of each host that failed, by endpoint. */
    public abstract Map<String, MicrovmException> failures();

    /** Tells whether every host answered. */
    public boolean succeeded() {
        return failures().isEmpty();
    }
}
