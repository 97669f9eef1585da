package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Optional;
import org.immutables.value.Value;

/** Settings for one delete. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractDeleteOptions {
    /** Tells whether the server only checks the delete. Off by default. */
    @Value.Default
    public boolean dryRun() {
        return false;
    }

    /** Returns what becomes of the objects that this one owns. They go in the background by default. */
    @Value.Default
    public Propagation propagation() {
        return Propagation.BACKGROUND;
    }

    /** Returns the UID that the object must have, which keeps a later object of the same name safe. */
    public abstract Optional<String> uid();

    /** Returns the resource version that the object must have. */
    public abstract Optional<String> resourceVersion();

    /** Returns the time that a Pod gets to stop, in whole seconds. Most kinds ignore it. */
    public abstract Optional<Duration> gracePeriod();
}
