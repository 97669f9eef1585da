package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** Limits on the machines that one apply may take, over all its steps. By default there are none. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractApplyOptions {
    /** Returns the most machines that may be replaced. */
    public abstract OptionalInt maxMachinesReplaced();

    /** Returns the most machines that may be deleted without a successor. */
    public abstract OptionalInt maxMachinesDeleted();

    /** Returns a plan that the caller has accepted. No pool may lose more machines than it says, in either way. */
    public abstract Optional<Plan> reviewedPlan();

    @Value.Check
    final void check() {
        if (maxMachinesReplaced().orElse(0) < 0 || maxMachinesDeleted().orElse(0) < 0) {
            throw new IllegalArgumentException("A limit on machines cannot be below 0");
        }
    }
}
