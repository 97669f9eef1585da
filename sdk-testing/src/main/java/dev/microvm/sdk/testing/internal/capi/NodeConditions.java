package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes what a Machine says of its Node and, in the control plane, of the static Pods and etcd member there. */
record NodeConditions(Api api, Draft draft, CapiObject cluster) {
    /** Stands for all the static Pods, which the simulation starts and stops together. */
    static final String API_SERVER_POD = "APIServerPodHealthy";

    static final String PODS_LABEL = "Control plane components";
    static final String ETCD_MEMBER = "EtcdMemberHealthy";

    /** Only v1beta2 has this one. */
    static final String KUBEADM_MARKS = "NodeKubeadmLabelsAndTaintsSet";

    private static final List<String> PODS =
            List.of(API_SERVER_POD, "ControllerManagerPodHealthy", "SchedulerPodHealthy", "EtcdPodHealthy");
    private static final String NO_NETWORK = "container runtime network not ready: NetworkReady=false"
            + " reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized";
    private static final String NO_REPORTS = "Kubelet stopped posting node status.";
    private static final Outcome NO_NODE_REF = Outcome.waiting("WaitingForNodeRef");

    /** Reports while the cluster's API does not answer. */
    void reportUnseen(WorkloadConnection connection) {
        CapiObject machine = draft.object();
        List<String> types = new ArrayList<>(List.of("NodeHealthy", "NodeReady"));
        if (machine.isControlPlaneMachine()) {
            types.addAll(PODS);
            types.add(ETCD_MEMBER);
            if (api.layout() == Layout.V1BETA2) {
                types.add(KUBEADM_MARKS);
            }
        }
        connection.reportUnseen(api, draft, cluster, types);
        draft.legacyCondition("NodeHealthy", Outcome.of(machine, "NodeHealthy").orElse(NO_NODE_REF));
    }

    void report(NodeState node, boolean microvmIsGoing) {
        reportNode(node);
        draft.legacyCondition(
                "NodeHealthy", node.exists() && microvmIsGoing ? Outcome.waiting("Deleting") : legacyHealth(node));
        if (draft.object().isControlPlaneMachine()) {
            reportControlPlane(node);
        }
    }

    private void reportNode(NodeState node) {
        CapiObject machine = draft.object();
        switch (node) {
            case READY -> draft.condition("NodeHealthy", true).condition("NodeReady", true);
            case NO_NETWORK, RUNTIME_DOWN -> {
                String message =
                        "* Node.Ready: " + (node == NodeState.NO_NETWORK ? NO_NETWORK : "container runtime is down");
                draft.condition("NodeHealthy", ConditionValue.isFalse("NodeNotHealthy", message))
                        .condition("NodeReady", ConditionValue.isFalse("NodeNotReady", message));
            }
            case UNREACHABLE ->
                draft.condition(
                                "NodeHealthy",
                                ConditionValue.unknown("NodeHealthyUnknown", "* Node.AllConditions: " + NO_REPORTS))
                        .condition(
                                "NodeReady", ConditionValue.unknown("NodeReadyUnknown", "* Node.Ready: " + NO_REPORTS));
            case DELETED ->
                setBoth(ConditionValue.isFalse(
                        "NodeDeleted",
                        "Node " + machine.nodeName() + " has been deleted"
                                + (machine.isDeleting() ? "" : " while the Machine still exists")));
            case NOT_JOINED ->
                setBoth(
                        machine.isDeleting()
                                ? ConditionValue.unknown("NodeDoesNotExist", "Node does not exist")
                                : awaitingNode());
        }
    }

    private void setBoth(ConditionValue condition) {
        draft.condition("NodeHealthy", condition).condition("NodeReady", condition);
    }

    private Outcome legacyHealth(NodeState node) {
        return switch (node) {
            case READY -> Outcome.FINE;
            case NO_NETWORK, RUNTIME_DOWN -> Outcome.warning("NodeConditionsFailed", "Node condition Ready is False");
            case UNREACHABLE ->
                Outcome.unknown(
                        "NodeConditionsFailed",
                        Stream.of("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")
                                .map(type -> "Node condition " + type + " is Unknown")
                                .collect(Collectors.joining(". ")));
            case DELETED -> Outcome.error("NodeNotFound", "");
            case NOT_JOINED ->
                draft.object().providerId().isEmpty()
                        ? NO_NODE_REF
                        : Outcome.warning("NodeProvisioning", "Waiting for a node with matching ProviderID to exist");
        };
    }

    private void reportControlPlane(NodeState node) {
        CapiObject machine = draft.object();
        ConditionValue marks;
        if (machine.isDeleting()) {
            ConditionValue deleting = ConditionValue.isFalse("Deleting", "Machine is deleting");
            set(PODS, deleting, Outcome.waiting("Deleting"));
            set(List.of(ETCD_MEMBER), deleting, Outcome.waiting("Deleting"));
            marks = node.exists() ? ConditionValue.isTrue("Set") : deleting;
        } else if (node == NodeState.NOT_JOINED) {
            marks = awaitingNode();
            PODS.forEach(type -> draft.condition(type, awaitingNode()));
            draft.condition(ETCD_MEMBER, marks);
        } else {
            reportEtcdMember(node);
            if (node == NodeState.DELETED) {
                marks = ConditionValue.unknown("InspectionFailed", "Node " + machine.nodeName() + " does not exist");
                set(PODS, marks, Outcome.error("PodFailed", "Missing Node"));
            } else if (node == NodeState.UNREACHABLE) {
                marks = ConditionValue.unknown("InspectionFailed", "Node " + machine.nodeName() + " is unreachable");
                set(PODS, marks, Outcome.unknown("PodInspectionFailed", "Node is unreachable"));
            } else {
                marks = ConditionValue.isTrue("Set");
                set(PODS, ConditionValue.isTrue("Running"), Outcome.FINE);
            }
        }
        if (api.layout() == Layout.V1BETA2) {
            draft.condition(KUBEADM_MARKS, marks);
        }
    }

    /** Cluster API asks etcd, through any Node, whether it lists the member. It does while the member is down too. */
    private void reportEtcdMember(NodeState node) {
        boolean canAsk = node.exists()
                || api.store().inCluster(Kind.MACHINE, cluster).stream()
                        .anyMatch(other -> other.holds(API_SERVER_POD)
                                && !other.uid().equals(draft.object().uid()));
        String unlisted =
                "Etcd reports the cluster is composed by [], but the etcd member hosted on this Machine is not included";
        set(
                List.of(ETCD_MEMBER),
                canAsk ? ConditionValue.isTrue("Healthy") : ConditionValue.isFalse("NotHealthy", unlisted),
                Outcome.error("EtcdMemberUnhealthy", unlisted).unless(canAsk));
    }

    private void set(List<String> types, ConditionValue condition, Outcome legacy) {
        types.forEach(type -> draft.condition(type, condition).legacyCondition(type, legacy));
    }

    private ConditionValue awaitingNode() {
        String id = draft.object().providerId();
        return ConditionValue.unknown(
                "InspectionFailed",
                id.isEmpty()
                        ? "Waiting for MicrovmMachine to report spec.providerID"
                        : "Waiting for a Node with spec.providerID " + id + " to exist");
    }
}
