package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The bounds within which Kubernetes' cluster autoscaler, which you run, may size a pool. */
@Value.Immutable
@ValueStyle
abstract class AbstractAutoscaling {

    /** Returns the bounds. */
    public static Autoscaling of(int min, int max) {
        return Autoscaling.builder().min(min).max(max).build();
    }

    /** Returns the fewest machines, which may be 0. */
    public abstract int min();

    /** Returns the most machines. */
    public abstract int max();
}
