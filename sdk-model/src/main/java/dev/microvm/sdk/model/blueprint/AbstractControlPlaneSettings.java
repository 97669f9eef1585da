package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** What only the control plane has. A change replaces its machines, unless it is to the health check. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractControlPlaneSettings {

    /** Returns what its nodes get in addition to the blueprint's {@link ClusterBlueprint#node()}. */
    @Value.Default
    public NodeSettings node() {
        return NodeSettings.empty();
    }

    /** Returns further names and addresses for the API server's certificate. */
    public abstract List<String> certSans();

    /** Returns further arguments of the API server, by their names without dashes. */
    public abstract Map<String, String> apiServerArgs();

    /** Returns further arguments of the controller manager. */
    public abstract Map<String, String> controllerManagerArgs();

    /** Returns further arguments of the scheduler. */
    public abstract Map<String, String> schedulerArgs();

    /** Returns further arguments of etcd. */
    public abstract Map<String, String> etcdArgs();

    /** Returns the paths of the machine that the components can see, such as a file that an argument names. */
    public abstract List<ComponentMount> mounts();

    /** Returns where Kubernetes' own images come from, in place of {@code registry.k8s.io}. */
    public abstract Optional<String> imageRepository();

    /** Returns when a failed machine is replaced. Without it, none is. */
    public abstract Optional<HealthCheck> healthCheck();
}
