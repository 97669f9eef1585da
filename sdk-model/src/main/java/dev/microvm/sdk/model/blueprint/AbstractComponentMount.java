package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** A path on a control-plane machine that is mounted into the Pod of a control-plane component. */
@Value.Immutable
@ValueStyle
abstract class AbstractComponentMount {

    /** Returns a read-only mount at the same path as on the machine. */
    public static ComponentMount of(String component, String hostPath) {
        return ComponentMount.builder().component(component).hostPath(hostPath).build();
    }

    /** Returns {@code apiServer}, {@code controllerManager} or {@code scheduler}. kubeadm has no mounts for etcd. */
    public abstract String component();

    /** Returns the path on the machine. */
    public abstract String hostPath();

    /** Returns the path in the component's Pod, if it differs from {@link #hostPath()}. */
    public abstract Optional<String> mountPath();

    /** Tells whether the mount is read-only. The default is true. */
    @Value.Default
    public boolean readOnly() {
        return true;
    }
}
