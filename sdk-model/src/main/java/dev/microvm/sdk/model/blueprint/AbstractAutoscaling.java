package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The minimum and maximum size of a pool for Kubernetes' cluster autoscaler, which you must run yourself. */
@Value.Immutable
@ValueStyle
abstract class AbstractAutoscaling {

    /** Returns the bounds. */
    public static Autoscaling of(int min, int max) {
        return Autoscaling.builder().min(min).max(max).build();
    }

    /** Returns the minimum number of machines, which may be 0. */
    public abstract int min();

    /** Returns the maximum number of machines. */
    public abstract int max();
}
