package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Optional;
import org.immutables.value.Value;

/** Settings for one delete. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractDeleteOptions {
    /** Tells whether this is a dry run, in which the server checks the delete without performing it. Off by default. */
    @Value.Default
    public boolean dryRun() {
        return false;
    }

    /** Returns what happens to the object's dependents. By default they are deleted in the background. */
    @Value.Default
    public Propagation propagation() {
        return Propagation.BACKGROUND;
    }

    /** Returns the UID that the object must have. This protects a newer object that has the same name. */
    public abstract Optional<String> uid();

    /** Returns the resource version that the object must have. */
    public abstract Optional<String> resourceVersion();

    /** Returns the time that a Pod gets to stop, in whole seconds. Most kinds ignore it. */
    public abstract Optional<Duration> gracePeriod();
}
