package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import org.immutables.value.Value;

/**
 * The machines and resources that clusters use on one host. MicroVMs that were created directly on it are not counted.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractHostUsage {

    /** Returns where flintlock listens. */
    public abstract String endpoint();

    /** Returns the clusters that list the host or have a machine on it, each as {@code namespace/name}. */
    public abstract List<String> clusters();

    /** Returns the machines on it, each as {@code namespace/name}. */
    public abstract List<String> machines();

    /** Returns the sum of the machines' vCPUs. */
    public abstract long vcpu();

    /** Returns the sum of the machines' memory in mebibytes. */
    public abstract long memoryMb();

    /** Tells whether the host has been drained or abandoned, and not restored. */
    @Value.Default
    public boolean drained() {
        return false;
    }
}
