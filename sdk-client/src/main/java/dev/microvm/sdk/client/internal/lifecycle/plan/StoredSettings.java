package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps the settings of a stored control plane or pool that an apply must not change, whatever the goal says. */
final class StoredSettings {
    private static final List<String> AUTOSCALER = List.of(Keys.AUTOSCALER_MIN, Keys.AUTOSCALER_MAX);

    private StoredSettings() {}

    static Desired keepIn(Desired desired, ClusterState state, Goal goal) {
        if (!desired.key().makesMachines()) {
            return desired;
        }
        AppliedFields applied = AppliedFields.of(desired, state.ownership());
        CapiObject object = desired.object();
        if (keepsSize(desired, applied, goal)) {
            object = object.with(
                    GroupField.REPLICAS, desired.live().orElseThrow().desiredReplicas());
        }
        if (desired.key().is(Kind.CONTROL_PLANE)) {
            object = withClusterConfiguration(
                    withoutKubeVipRestart(object, desired.stored()), desired.stored(), applied);
        }
        return desired.with(object.tree());
    }

    /** Tells whether to keep the stored size, which an autoscaler or a scale since the change was deferred has set. */
    private static boolean keepsSize(Desired desired, AppliedFields applied, Goal goal) {
        if (desired.live().isEmpty() || !desired.object().has(GroupField.REPLICAS)) {
            return false;
        }
        CapiObject stored = desired.live().get();
        boolean autoscaled = desired.key().is(Kind.DEPLOYMENT)
                && AUTOSCALER.stream()
                        .allMatch(key -> desired.object().hasAnnotation(key)
                                || (stored.hasAnnotation(key) && !applied.has("metadata", "annotations", key)));
        return autoscaled
                || (!goal.whole() && !Objects.equals(goal.sizesSeen().get(desired.key()), stored.desiredReplicas()));
    }

    /**
     * Drops the rendered command that restarts kube-vip. It runs just as kubeadm restarts the kubelet, and the endpoint
     * can then drop minutes later. A control plane that has it keeps it, since any change to its kubeadm spec would
     * replace all its machines.
     */
    private static CapiObject withoutKubeVipRestart(CapiObject object, Optional<CapiObject> stored) {
        List<String> commands = object.strings(KubeadmField.POST_COMMANDS);
        if (!commands.contains(SuperAdminSwitch.OFF)
                || stored.filter(found ->
                                found.strings(KubeadmField.POST_COMMANDS).contains(SuperAdminSwitch.OFF))
                        .isPresent()) {
            return object;
        }
        List<String> others = commands.stream()
                .filter(command -> !command.equals(SuperAdminSwitch.OFF))
                .toList();
        return others.isEmpty()
                ? object.without(KubeadmField.POST_COMMANDS)
                : object.with(KubeadmField.POST_COMMANDS, others);
    }

    /**
     * Keeps the cluster configuration and its local etcd section in place. The webhook allows their fields to be
     * removed, but not the sections themselves.
     */
    private static CapiObject withClusterConfiguration(
            CapiObject object, Optional<CapiObject> stored, AppliedFields applied) {
        Predicate<ApiField> wouldGo = field -> !object.has(field)
                && stored.filter(found -> found.has(field)).isPresent()
                && applied.has(field.path(object.tree()));
        if (KubeadmField.CERTIFICATE_DAYS.existsIn(object.layout())) {
            // The API version that has this field rejects an empty object, so the field is given kubeadm's default.
            return wouldGo.test(KubeadmField.CLUSTER_CONFIGURATION)
                    ? object.with(KubeadmField.CERTIFICATE_DAYS, 365)
                    : object;
        }
        return Stream.of(KubeadmField.LOCAL_ETCD, KubeadmField.CLUSTER_CONFIGURATION)
                .filter(wouldGo)
                .findFirst()
                .map(field -> object.with(field, Tree.EMPTY))
                .orElse(object);
    }
}
