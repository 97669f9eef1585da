package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import java.util.Optional;

/**
 * The identity of an object, independent of its API version.
 *
 * @param namespace empty for a cluster-scoped kind
 */
public record ObjectKey(String group, String kind, String namespace, String name) {
    public static ObjectKey of(CapiObject object) {
        return new ObjectKey(ApiVersions.group(object.apiVersion()), object.kind(), object.namespace(), object.name());
    }

    public static ObjectKey of(Kind kind, String namespace, String name) {
        return new ObjectKey(kind.group(), kind.kind(), namespace, name);
    }

    /** Reads what {@link #encode} wrote. */
    static Optional<ObjectKey> decode(String text) {
        String[] parts = text.split("/", -1);
        return parts.length == 4
                ? Optional.of(new ObjectKey(parts[0], parts[1], parts[2], parts[3]))
                : Optional.empty();
    }

    String encode() {
        return String.join("/", group, kind, namespace, name);
    }

    /** Tells whether this is the kind, and not another group's kind of the same name. */
    public boolean is(Kind known) {
        return known.kind().equals(kind) && known.group().equals(group);
    }

    public boolean isNamespace() {
        return group.isEmpty() && kind.equals(ResourceTypes.NAMESPACE.kind());
    }

    /** Tells whether this is any provider's control plane, by the names that Cluster API recommends. */
    public boolean isControlPlane() {
        return group.startsWith("controlplane.") && kind.endsWith("ControlPlane");
    }

    /** Tells whether this is a control plane or a MachineDeployment. */
    public boolean makesMachines() {
        return isControlPlane() || is(Kind.DEPLOYMENT);
    }

    public boolean isTemplate() {
        return is(Kind.MICROVM_TEMPLATE) || is(Kind.CONFIG_TEMPLATE);
    }
}
