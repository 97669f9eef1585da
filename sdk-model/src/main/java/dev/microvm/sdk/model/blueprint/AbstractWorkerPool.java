package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** A group of identical workers, rendered as the MachineDeployment {@code <cluster>-<name>}. */
@Value.Immutable
@ValueStyle
abstract class AbstractWorkerPool {
    /** Returns a pool that uses the blueprint's machine profile and may run on any host. */
    public static WorkerPool of(String name, int replicas) {
        return WorkerPool.builder().name(name).replicas(replicas).build();
    }

    /** Returns the name, unique within the cluster. */
    public abstract String name();

    /** Returns the number of machines, which may be 0. */
    public abstract int replicas();

    /** Returns the machine profile to use in place of the blueprint's. */
    public abstract Optional<MachineProfile> machine();

    /**
     * Returns the endpoint of the host that all of the pool's machines run on. If it is absent, the provider picks a
     * host for each machine based on the machine's name.
     */
    public abstract Optional<String> host();

    /** Returns the node settings that are added to the blueprint's {@link ClusterBlueprint#node()} for this pool. */
    @Value.Default
    public NodeSettings node() {
        return NodeSettings.empty();
    }

    /** Returns the bounds for an autoscaler. If they are set, {@link #replicas()} is only the pool's initial size. */
    public abstract Optional<Autoscaling> autoscaling();

    /** Returns the health check that replaces failed machines. Without one, they are not replaced. */
    public abstract Optional<HealthCheck> healthCheck();
}
