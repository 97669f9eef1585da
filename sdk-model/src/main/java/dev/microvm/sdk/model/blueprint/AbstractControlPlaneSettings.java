package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** Settings that apply only to the control plane. Changing any of them but the health check replaces its machines. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractControlPlaneSettings {

    /** Returns the settings that control-plane nodes get on top of the blueprint's {@link ClusterBlueprint#node()}. */
    @Value.Default
    public NodeSettings node() {
        return NodeSettings.empty();
    }

    /** Returns further names and addresses for the API server's certificate. */
    public abstract List<String> certSans();

    /** Returns extra arguments of the API server, keyed by name without the leading dashes. */
    public abstract Map<String, String> apiServerArgs();

    /** Returns further arguments of the controller manager. */
    public abstract Map<String, String> controllerManagerArgs();

    /** Returns further arguments of the scheduler. */
    public abstract Map<String, String> schedulerArgs();

    /** Returns further arguments of etcd. */
    public abstract Map<String, String> etcdArgs();

    /** Returns the machine's paths that are mounted into the components, such as a file that an argument refers to. */
    public abstract List<ComponentMount> mounts();

    /** Returns the repository of Kubernetes' own images, in place of {@code registry.k8s.io}. */
    public abstract Optional<String> imageRepository();

    /** Returns the health check that replaces failed machines. Without one, they are not replaced. */
    public abstract Optional<HealthCheck> healthCheck();
}
