package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** Limits on how many machines one apply may replace or delete, over all its steps. By default there are no limits. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractApplyOptions {
    /** Returns the maximum number of machines that may be replaced. */
    public abstract OptionalInt maxMachinesReplaced();

    /** Returns the maximum number of machines that may be deleted without a replacement. */
    public abstract OptionalInt maxMachinesDeleted();

    /**
     * Returns a plan that the caller has reviewed. In each pool, the apply may neither replace nor delete more machines
     * than this plan does.
     */
    public abstract Optional<Plan> reviewedPlan();

    @Value.Check
    final void check() {
        if (maxMachinesReplaced().orElse(0) < 0 || maxMachinesDeleted().orElse(0) < 0) {
            throw new IllegalArgumentException("A limit on machines cannot be below 0");
        }
    }
}
