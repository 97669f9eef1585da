package dev.microvm.sdk.testing.simulation;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/**
 * The reason why one object makes no progress. On a real cluster it appears only in a controller's log or on a guest's
 * console.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractSimulationError {
    /** Returns the kind of the object, such as {@code MicrovmMachine}. */
    public abstract String kind();

    /** Returns the namespace of the object. */
    public abstract String namespace();

    /** Returns the name of the object. */
    public abstract String name();

    /** Returns what went wrong. If a host or the API server refused a request, this includes its message. */
    public abstract String message();

    @Override
    public String toString() {
        return kind() + " " + namespace() + "/" + name() + ": " + message();
    }
}
