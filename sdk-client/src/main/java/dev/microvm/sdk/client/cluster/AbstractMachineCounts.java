package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.internal.style.ValueStyle;
import org.immutables.value.Value;

/** How many machines of a control plane or of pools are in each state. Every count is 0 unless it is set. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractMachineCounts {
    /** Returns how many are wanted. */
    @Value.Default
    public int desired() {
        return 0;
    }

    /** Returns how many exist, in any state. */
    @Value.Default
    public int current() {
        return 0;
    }

    /** Returns how many have a Node and are not being deleted. */
    @Value.Default
    public int running() {
        return 0;
    }

    /** Returns how many of those have a Node that is Ready. */
    @Value.Default
    public int ready() {
        return 0;
    }

    /** Returns how many have the wanted version and templates, and are not being deleted. */
    @Value.Default
    public int upToDate() {
        return 0;
    }

    /** Returns how many have failed, and are not being deleted. */
    @Value.Default
    public int failed() {
        return 0;
    }
}
