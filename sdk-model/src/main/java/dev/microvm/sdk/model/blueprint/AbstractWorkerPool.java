package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** A number of like workers, rendered as the MachineDeployment {@code <cluster>-<name>}. */
@Value.Immutable
@ValueStyle
abstract class AbstractWorkerPool {
    /** Returns a pool that runs on the blueprint's own profile, on any host. */
    public static WorkerPool of(String name, int replicas) {
        return WorkerPool.builder().name(name).replicas(replicas).build();
    }

    /** Returns the name, unique within the cluster. */
    public abstract String name();

    /** Returns the number of machines, which may be 0. */
    public abstract int replicas();

    /** Returns what the machines run on, in place of the blueprint's profile. */
    public abstract Optional<MachineProfile> machine();

    /** Returns the endpoint of the one host to run on. Without it, the provider picks by each machine's name. */
    public abstract Optional<String> host();

    /** Returns what its nodes get in addition to the blueprint's {@link ClusterBlueprint#node()}. */
    @Value.Default
    public NodeSettings node() {
        return NodeSettings.empty();
    }

    /** Returns the bounds for an autoscaler. With them, {@link #replicas()} is only the size of a new pool. */
    public abstract Optional<Autoscaling> autoscaling();

    /** Returns when a failed machine is replaced. Without it, none is. */
    public abstract Optional<HealthCheck> healthCheck();
}
