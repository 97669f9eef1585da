package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The vCPUs and memory that a host has available for microVMs. Hosts neither report nor enforce a capacity. */
@Value.Immutable
@ValueStyle
abstract class AbstractHostCapacity {
    /** Returns a capacity with the given number of vCPUs and mebibytes of memory. */
    public static HostCapacity of(int vcpu, int memoryMb) {
        return HostCapacity.builder().vcpu(vcpu).memoryMb(memoryMb).build();
    }

    /** Returns the total number of vCPUs available to microVMs. With 0, the fleet launches nothing on the host. */
    public abstract int vcpu();

    /** Returns the total memory available to microVMs, in mebibytes. */
    public abstract int memoryMb();

    @Value.Check
    final void check() {
        if (vcpu() < 0 || memoryMb() < 0) {
            throw new IllegalArgumentException("A capacity cannot be negative");
        }
    }
}
