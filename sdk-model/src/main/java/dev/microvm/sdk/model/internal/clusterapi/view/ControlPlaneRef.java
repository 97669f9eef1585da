package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.Optional;

/**
 * A Cluster's reference to its control plane.
 *
 * @param apiVersion is empty in v1beta2, whose references name only the group
 */
public record ControlPlaneRef(String group, String apiVersion, String kind, String name) {
    public static ControlPlaneRef of(CapiObject cluster) {
        Field reference = cluster.field(ClusterField.CONTROL_PLANE_REF);
        return new ControlPlaneRef(
                cluster.layout().groupOf(reference),
                reference.child("apiVersion").string(),
                reference.child("kind").string(),
                reference.child("name").string());
    }

    /** Returns the kind of a Cluster's control plane, which is kubeadm's unless it names another. */
    public static String kindOf(Optional<CapiObject> cluster) {
        return ofOtherKind(cluster).map(ControlPlaneRef::kind).orElse(Kind.CONTROL_PLANE.kind());
    }

    /** Returns the reference if there is a Cluster and its control plane is not kubeadm's. */
    public static Optional<ControlPlaneRef> ofOtherKind(Optional<CapiObject> cluster) {
        return cluster.map(ControlPlaneRef::of)
                .filter(found -> !found.kind.isEmpty() && !found.kind.equalsIgnoreCase(Kind.CONTROL_PLANE.kind()));
    }
}
