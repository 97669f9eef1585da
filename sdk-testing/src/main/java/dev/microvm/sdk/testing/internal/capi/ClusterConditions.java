package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up a cluster's parts in the status of its Cluster. */
record ClusterConditions(Api api, Draft draft, Optional<CapiObject> infrastructure, Optional<CapiObject> controlPlane) {
    /** Expects the Cluster's {@code Deleting} condition to be set already. */
    void report(WorkloadConnection connection) {
        CapiObject cluster = draft.object();
        boolean initialized = cluster.holds("ControlPlaneInitialized")
                || controlPlane
                        .filter(found -> found.isTrue(StatusField.INITIALIZED))
                        .isPresent();
        if (api.layout() == Layout.V1BETA1
                ? controlPlane
                        .filter(found -> found.isTrue(ProviderField.READY))
                        .isPresent()
                : initialized) {
            draft.set(StatusField.CONTROL_PLANE_REACHED, true);
        }
        List<CapiObject> pools = api.store().inCluster(Kind.DEPLOYMENT, cluster);
        draft.condition("RemoteConnectionProbe", probe(connection))
                .condition("InfrastructureReady", infrastructureReady())
                .condition(
                        "ControlPlaneInitialized",
                        initialized
                                ? ConditionValue.isTrue("Initialized")
                                : ConditionValue.isFalse("NotInitialized", ControlPlaneStatus.NOT_INITIALIZED))
                .condition("ControlPlaneAvailable", controlPlaneAvailable(initialized))
                .condition("WorkersAvailable", ConditionSummaries.all(pools, "Available", "NoWorkers"));
        reportAvailable();
        List<CapiObject> groups =
                Stream.concat(controlPlane.stream(), pools.stream()).toList();
        for (String type : List.of("RollingOut", "ScalingUp", "ScalingDown")) {
            draft.condition(type, ConditionSummaries.any(groups, type));
        }
        List<CapiObject> machines = api.store().inCluster(Kind.MACHINE, cluster);
        Map<Boolean, List<CapiObject>> byRole =
                machines.stream().collect(Collectors.partitioningBy(CapiObject::isControlPlaneMachine));
        byRole.forEach((inControlPlane, members) ->
                Tally.reportMachines(draft, inControlPlane ? "ControlPlane" : "Worker", members));
        draft.condition("Remediating", Remediation.summary(machines));
        count(StatusField.CONTROL_PLANE_COUNTS, controlPlane.stream().toList());
        count(StatusField.WORKER_COUNTS, pools);
        reportLegacy(initialized);
    }

    private ConditionValue probe(WorkloadConnection connection) {
        if (connection.up()) {
            return ConditionValue.isTrue("ProbeSucceeded");
        }
        String failed = "Remote connection probe failed";
        return ConditionValue.isFalse(
                "ProbeFailed",
                connection
                        .lostAt()
                        .map(time -> failed + ", probe last succeeded at " + time)
                        .orElse(api.layout() == Layout.V1BETA1 ? failed : "Remote connection not established yet"));
    }

    private ConditionValue infrastructureReady() {
        return Parts.readiness(
                api.layout(),
                Kind.MICROVM_CLUSTER,
                infrastructure,
                draft.object().isTrue(StatusField.INFRASTRUCTURE_PROVISIONED));
    }

    private ConditionValue controlPlaneAvailable(boolean initialized) {
        return controlPlane
                .map(found -> ConditionValue.of(found, "Available")
                        .orElse(ConditionValue.isFalse("NotAvailable", ControlPlaneStatus.NOT_INITIALIZED)))
                .orElseGet(() -> Parts.missing(Kind.CONTROL_PLANE, initialized));
    }

    private void reportAvailable() {
        CapiObject cluster = draft.object();
        Map<String, ConditionValue> parts = new LinkedHashMap<>();
        if (cluster.isDeleting()) {
            parts.put(
                    "Deleting",
                    ConditionValue.isFalse(
                            "Deleting", cluster.condition("Deleting").string("message")));
        }
        parts.putAll(ConditionSummaries.parts(
                cluster, "RemoteConnectionProbe", "InfrastructureReady", "ControlPlaneAvailable", "WorkersAvailable"));
        draft.condition("Available", ConditionSummaries.of("Available", parts));
    }

    private void reportLegacy(boolean initialized) {
        boolean deleting = draft.object().isDeleting();
        Outcome deleted = Outcome.waiting("Deleted");
        Outcome unreported = Outcome.waiting(deleting ? "Deleting" : "WaitingForControlPlane");
        // From v1beta2 on, a control plane has no Ready at the place where the Cluster's controller looks for one.
        Outcome controlPlaneReady = api.layout() == Layout.V1BETA1
                ? Outcome.readinessOf(controlPlane, unreported)
                : unreported.unless(initialized && !deleting);
        draft.legacyCondition(
                        "InfrastructureReady",
                        deleting && infrastructure.isEmpty()
                                ? deleted
                                : Outcome.readinessOf(infrastructure, Outcome.waiting("WaitingForInfrastructure")))
                .legacyCondition("ControlPlaneReady", deleting && controlPlane.isEmpty() ? deleted : controlPlaneReady)
                .legacyCondition(
                        "ControlPlaneInitialized",
                        Outcome.waiting("WaitingForControlPlaneProviderInitialized")
                                .withMessage("Waiting for control plane provider to indicate the control plane has"
                                        + " been initialized")
                                .unless(initialized))
                .legacyReady("ControlPlaneReady", "InfrastructureReady");
    }

    private void count(ApiField field, List<CapiObject> groups) {
        draft.set(
                field,
                Tree.of(
                        "desiredReplicas", Tally.sum(groups, CapiObject::desiredReplicas),
                        "replicas", Tally.sum(groups, CapiObject::reportedReplicas),
                        "readyReplicas", Tally.sum(groups, StatusField.READY_REPLICAS),
                        "availableReplicas", Tally.sum(groups, StatusField.AVAILABLE_REPLICAS),
                        "upToDateReplicas", Tally.sum(groups, StatusField.UP_TO_DATE_REPLICAS)));
    }
}
