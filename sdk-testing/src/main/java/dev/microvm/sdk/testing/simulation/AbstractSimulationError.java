package dev.microvm.sdk.testing.simulation;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** Why one object is not getting on. On a real cluster this is only in a controller's log, or on a guest's console. */
@Value.Immutable
@ValueStyle
abstract class AbstractSimulationError {
    /** Returns the kind of the object, such as {@code MicrovmMachine}. */
    public abstract String kind();

    /** Returns the namespace of the object. */
    public abstract String namespace();

    /** Returns the name of the object. */
    public abstract String name();

    /** Returns what went wrong, with the host's or the API server's own words where it was they who refused. */
    public abstract String message();

    @Override
    public String toString() {
        return kind() + " " + namespace() + "/" + name() + ": " + message();
    }
}
