package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up the static Pods and the etcd members of a control plane's machines. */
record ControlPlaneHealth(Draft draft, List<CapiObject> machines) {
    static final String COMPONENTS = "ControlPlaneComponentsHealthy";
    static final String ETCD = "EtcdClusterHealthy";

    /** Tells whether a machine's static Pods and etcd member run, for which its Node need not be Ready. */
    static boolean isHealthy(CapiObject machine) {
        return machine.holds(NodeConditions.API_SERVER_POD) && machine.holds(NodeConditions.ETCD_MEMBER);
    }

    /** Returns, in Cluster API's words, why these machines keep a control plane from adding or removing another. */
    static List<String> blockers(List<CapiObject> machines) {
        List<String> blockers = new ArrayList<>();
        if (!machines.stream().allMatch(machine -> machine.holds(NodeConditions.API_SERVER_POD))) {
            blockers.add("waiting for control plane components to become healthy");
        }
        if (!machines.stream().allMatch(machine -> machine.holds(NodeConditions.ETCD_MEMBER))) {
            blockers.add("waiting for etcd cluster to become healthy");
        }
        return blockers;
    }

    /** Reports while the cluster's API answers. {@code strays} are the control-plane Nodes that have no Machine. */
    void report(List<String> strays) {
        // While a machine has no Node, any such Node could be its own.
        List<String> errors =
                machines.stream().anyMatch(machine -> machine.nodeName().isEmpty())
                        ? List.of()
                        : strays.stream()
                                .map(node -> "Control plane Node " + node + " does not have a corresponding Machine")
                                .toList();
        List<String> etcdErrors = draft.object().layout() == Layout.V1BETA1 ? errors : List.of();
        draft.condition(COMPONENTS, summary(NodeConditions.API_SERVER_POD, NodeConditions.PODS_LABEL, errors))
                .condition(ETCD, summary(NodeConditions.ETCD_MEMBER, NodeConditions.ETCD_MEMBER, etcdErrors));
        legacySummary(NodeConditions.API_SERVER_POD, "ControlPlaneComponentsUnhealthy", "control plane", errors)
                .ifPresent(outcome -> draft.legacyCondition(COMPONENTS, outcome));
        legacySummary(NodeConditions.ETCD_MEMBER, "EtcdClusterUnhealthy", "etcd member", etcdErrors)
                .ifPresent(outcome -> draft.legacyCondition(ETCD, outcome));
    }

    private ConditionValue summary(String type, String label, List<String> errors) {
        // A machine that has no microVM yet does not count as unhealthy.
        List<CapiObject> ailing = machines.stream()
                .filter(machine -> !machine.holds(type) && !machine.providerId().isEmpty())
                .toList();
        String message = Stream.concat(
                        ConditionSummaries.list(
                                        ailing,
                                        machine -> "* " + label + ": "
                                                + machine.condition(type).string("message"))
                                .lines(),
                        errors.stream().map(error -> "* " + error))
                .collect(Collectors.joining("\n"));
        if (!errors.isEmpty() || ailing.stream().anyMatch(machine -> ConditionValue.fails(machine, type))) {
            return ConditionValue.isFalse("NotHealthy", message);
        }
        return ailing.isEmpty() ? ConditionValue.isTrue("Healthy") : ConditionValue.unknown("HealthUnknown", message);
    }

    private Optional<Outcome> legacySummary(String type, String reason, String subject, List<String> errors) {
        String lead = "Following Machines are reporting " + subject;
        String broken = names(type, "Error");
        String leaving = names(type, "Info");
        List<String> all = new ArrayList<>(errors);
        if (!broken.isEmpty()) {
            all.add(lead + " errors: " + broken);
        }
        if (!all.isEmpty()) {
            return Optional.of(Outcome.error(reason, String.join("; ", all)));
        }
        if (!leaving.isEmpty()) {
            return Optional.of(Outcome.waiting(reason).withMessage(lead + " info: " + leaving));
        }
        return machines.stream()
                .flatMap(machine -> Outcome.of(machine, type).stream())
                .filter(Outcome::holds)
                .findFirst();
    }

    private String names(String type, String severity) {
        return machines.stream()
                .filter(machine ->
                        machine.legacyCondition(type).string("severity").equals(severity))
                .map(CapiObject::name)
                .collect(Collectors.joining(", "));
    }
}
