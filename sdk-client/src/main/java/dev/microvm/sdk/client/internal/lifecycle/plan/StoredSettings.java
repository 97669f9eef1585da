package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an applied control plane or pool takes from the stored one, whatever the goal says. */
final class StoredSettings {
    private static final List<String> AUTOSCALER = List.of(
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size",
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size");

    private static final String[] POST_COMMANDS = {"spec", "kubeadmConfigSpec", "postKubeadmCommands"};
    private static final String[] CLUSTER_CONFIGURATION = {"spec", "kubeadmConfigSpec", "clusterConfiguration"};
    private static final String[] LOCAL_ETCD = {"spec", "kubeadmConfigSpec", "clusterConfiguration", "etcd", "local"};

    private StoredSettings() {}

    static Desired keepIn(Desired desired, ClusterState state, Goal goal) {
        if (!desired.key().makesMachines()) {
            return desired;
        }
        AppliedFields applied = AppliedFields.of(desired, state.ownership());
        Tree object = desired.object().tree();
        if (keepsSize(desired, applied, goal)) {
            object = object.withAt(desired.live().orElseThrow().desiredReplicas(), "spec", "replicas");
        }
        if (desired.key().is(Kind.CONTROL_PLANE)) {
            Tree stored = desired.stored().map(CapiObject::tree).orElse(Tree.EMPTY);
            object = withClusterConfiguration(withoutKubeVipRestart(object, stored), stored, applied);
        }
        return desired.with(object);
    }

    /** The size is the autoscaler's, or that of a scale which came after this change was deferred. */
    private static boolean keepsSize(Desired desired, AppliedFields applied, Goal goal) {
        if (desired.live().isEmpty() || desired.object().tree().at("spec", "replicas") == null) {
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
     * The rendered command that restarts kube-vip runs just as kubeadm restarts the kubelet, and the endpoint can then
     * drop minutes later. A control plane that has it keeps it, since any change to the kubeadm spec replaces machines.
     */
    private static Tree withoutKubeVipRestart(Tree object, Tree stored) {
        List<String> commands = object.strings(POST_COMMANDS);
        if (!commands.contains(SuperAdminSwitch.OFF)
                || stored.strings(POST_COMMANDS).contains(SuperAdminSwitch.OFF)) {
            return object;
        }
        List<String> others = commands.stream()
                .filter(command -> !command.equals(SuperAdminSwitch.OFF))
                .toList();
        return others.isEmpty() ? object.without(POST_COMMANDS) : object.withAt(others, POST_COMMANDS);
    }

    /** The webhook lets the fields in these objects go, but not the objects themselves. */
    private static Tree withClusterConfiguration(Tree object, Tree stored, AppliedFields applied) {
        Predicate<String[]> wouldGo = path -> object.at(path) == null && stored.at(path) != null && applied.has(path);
        if (new CapiObject(object).layout() == Layout.V1BETA2) {
            // v1beta2 refuses an empty object, so it gets a value that is kubeadm's default.
            return wouldGo.test(CLUSTER_CONFIGURATION)
                    ? object.withAt(Tree.of("certificateValidityPeriodDays", 365), CLUSTER_CONFIGURATION)
                    : object;
        }
        return Stream.of(LOCAL_ETCD, CLUSTER_CONFIGURATION)
                .filter(wouldGo)
                .findFirst()
                .map(path -> object.withAt(Tree.EMPTY, path))
                .orElse(object);
    }
}
