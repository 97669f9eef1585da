package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** What a host has for microVMs. Hosts neither report nor enforce it. */
@Value.Immutable
@ValueStyle
abstract class AbstractHostCapacity {
    /** Returns a capacity of so many vCPUs and mebibytes. */
    public static HostCapacity of(int vcpu, int memoryMb) {
        return HostCapacity.builder().vcpu(vcpu).memoryMb(memoryMb).build();
    }

    /** Returns how many vCPUs all microVMs together may have. 0 keeps new ones away. */
    public abstract int vcpu();

    /** Returns how many mebibytes of memory all microVMs together may have. */
    public abstract int memoryMb();

    @Value.Check
    final void check() {
        if (vcpu() < 0 || memoryMb() < 0) {
            throw new IllegalArgumentException("A capacity cannot be negative");
        }
    }
}
