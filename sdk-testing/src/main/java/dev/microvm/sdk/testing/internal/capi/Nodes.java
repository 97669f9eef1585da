package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Describes a Machine's Node, as its kubelet, kubeadm and Cluster API together would have written it. */
final class Nodes {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
    /** Cluster API copies a Machine's labels of these domains to its Node. */
    private static final Pattern COPIED = Pattern.compile(
            "(node-role\\.kubernetes\\.io|(.+\\.)?(node-restriction\\.kubernetes\\.io|node\\.cluster\\.x-k8s\\.io))/.+");

    private Nodes() {}

    static Tree of(CapiObject machine, Guest guest, NodeState state) {
        Tree.Builder labels = Tree.of(
                        "kubernetes.io/arch",
                        "amd64",
                        "kubernetes.io/os",
                        "linux",
                        "kubernetes.io/hostname",
                        guest.nodeName())
                .toBuilder()
                .putAll(guest.registration().labels());
        if (machine.isControlPlaneMachine()) {
            labels.put(CONTROL_PLANE, "").put("node.kubernetes.io/exclude-from-external-load-balancers", "");
        }
        machine.labels().forEach((key, value) -> {
            if (COPIED.matcher(key).matches()) {
                labels.put(key, value);
            }
        });
        Tree annotations = Tree.of(
                Keys.CLUSTER_NAME,
                machine.clusterName(),
                "cluster.x-k8s.io/cluster-namespace",
                machine.namespace(),
                "cluster.x-k8s.io/machine",
                machine.name());
        Tree spec = Tree.builder()
                .put("providerID", machine.providerId())
                .putUnlessEmpty("taints", taints(machine, guest, state))
                .putUnlessEmpty("unschedulable", machine.isDeleting() ? true : null)
                .build();
        return blank(guest.nodeName())
                .withAt(labels.build(), "metadata", "labels")
                .withAt(annotations, "metadata", "annotations")
                .with("spec", spec)
                .with("status", Tree.of("conditions", List.of(readiness(state)), "nodeInfo", guest.nodeInfo()));
    }

    static Tree withoutMachine(String name) {
        return blank(name).withAt("", "metadata", "labels", CONTROL_PLANE);
    }

    private static Tree blank(String name) {
        return Tree.of("apiVersion", "v1", "kind", "Node", "metadata", Tree.of("name", name));
    }

    private static List<Tree> taints(CapiObject machine, Guest guest, NodeState state) {
        List<Tree> taints = new ArrayList<>(guest.registration()
                .taints()
                .orElse(machine.isControlPlaneMachine() ? List.of(noSchedule(CONTROL_PLANE)) : List.of()));
        if (state != NodeState.READY) {
            taints.add(noSchedule(
                    state == NodeState.UNREACHABLE
                            ? "node.kubernetes.io/unreachable"
                            : "node.kubernetes.io/not-ready"));
        }
        if (machine.isDeleting()) {
            taints.add(noSchedule("node.kubernetes.io/unschedulable"));
        }
        return taints;
    }

    private static Tree noSchedule(String key) {
        return Tree.of("key", key, "effect", "NoSchedule");
    }

    private static Tree readiness(NodeState state) {
        return switch (state) {
            case READY -> Tree.of("type", "Ready", "status", "True", "reason", "KubeletReady");
            case UNREACHABLE -> Tree.of("type", "Ready", "status", "Unknown", "reason", "NodeStatusUnknown");
            default -> Tree.of("type", "Ready", "status", "False", "reason", "KubeletNotReady");
        };
    }
}
