package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The replica counts of an object. */
@ValueStyle
@Value.Immutable
abstract class AbstractScale {
    /** Returns the desired number of replicas. */
    public abstract int desired();

    /** Returns how many replicas the object's controller last reported. */
    public abstract int current();
}
