package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import org.immutables.value.Value;

/** Changes to the processor that a guest sees. */
@Value.Immutable
@ValueStyle
abstract class AbstractCpuConfig {
    /** Returns what to turn on: KVM capability numbers on Firecracker, names such as {@code amx} on Cloud Hypervisor. */
    public abstract List<String> featuresToEnable();

    /** Returns the KVM capability numbers to turn off, which only Firecracker can do. */
    public abstract List<String> kvmCapabilitiesToDisable();
}
