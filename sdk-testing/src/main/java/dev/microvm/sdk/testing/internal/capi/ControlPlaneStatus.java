package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Writes the status of a KubeadmControlPlane. */
record ControlPlaneStatus(Api api, Workloads workloads, Draft draft, CapiObject cluster) {
    static final String NOT_INITIALIZED = "Control plane not yet initialized";

    static Tree selector(CapiObject controlPlane) {
        return Tree.of(Keys.CLUSTER_NAME, controlPlane.clusterName(), Keys.CONTROL_PLANE, "");
    }

    /**
     * Reports on a pass.
     *
     * @param before how many machines there were when it began
     * @param blockers why it added or removed no machine
     */
    void report(List<CapiObject> machines, int before, List<String> blockers) {
        CapiObject controlPlane = draft.object();
        WorkloadConnection connection = workloads.connectionTo(cluster);
        int updated =
                (int) machines.stream().filter(new Freshness(api)::isUpToDate).count();
        Tally tally = Tally.of(controlPlane, machines, updated, connection.up());
        tally.report(draft, selector(controlPlane), machines, blockers);
        tally.reportRollout(draft, machines);
        lowestVersion(api.layout(), machines).ifPresent(version -> draft.set(StatusField.VERSION, version));
        boolean initialized = connection.up() || controlPlane.isTrue(StatusField.INITIALIZED);
        if (initialized) {
            draft.set(StatusField.INITIALIZED, true);
        }
        if (StatusField.CONTROL_PLANE_READY.existsIn(api.layout())) {
            // Cluster API never resets this to false.
            draft.set(
                    StatusField.CONTROL_PLANE_READY,
                    tally.nodesReady() > 0 || controlPlane.isTrue(StatusField.CONTROL_PLANE_READY));
        }
        if (ClusterSecrets.hasCertificates(api, controlPlane)) {
            draft.condition("CertificatesAvailable", ConditionValue.isTrue("Available"))
                    .legacyCondition("CertificatesAvailable", Outcome.FINE);
        }
        if (connection.up()) {
            new ControlPlaneHealth(draft, machines)
                    .report(workloads.troubles().of(cluster, Trouble.Sort.NODE_WITHOUT_MACHINE).stream()
                            .map(Trouble::subject)
                            .toList());
        } else {
            connection.reportUnseen(
                    api, draft, cluster, List.of(ControlPlaneHealth.ETCD, ControlPlaneHealth.COMPONENTS));
        }
        draft.condition("Available", available(machines, initialized, connection))
                .condition("Initialized", initialized)
                .condition(
                        "Deleting",
                        controlPlane.isDeleting() && hasWorkers(api, cluster)
                                ? ConditionValue.isTrue("WaitingForWorkersDeletion")
                                : tally.deleting(controlPlane, "WaitingForMachineDeletion", "DeletionCompleted"));
        reportLegacy(tally, machines, before, initialized);
    }

    static boolean hasWorkers(Api api, CapiObject cluster) {
        return !api.store().inCluster(Kind.MACHINE, cluster).stream().allMatch(CapiObject::isControlPlaneMachine);
    }

    private ConditionValue available(List<CapiObject> machines, boolean initialized, WorkloadConnection connection) {
        if (!initialized) {
            return ConditionValue.isFalse("NotAvailable", NOT_INITIALIZED);
        }
        if (!connection.up()
                || machines.stream().allMatch(machine -> ConditionValue.fails(machine, NodeConditions.ETCD_MEMBER))) {
            return ConditionValue.unknown("InspectionFailed", "Failed to get etcd members");
        }
        if (draft.object().isDeleting()) {
            return ConditionValue.isFalse("NotAvailable", "* Control plane metadata.deletionTimestamp is set");
        }
        return machines.stream().anyMatch(ControlPlaneHealth::isHealthy)
                ? ConditionValue.isTrue("Available")
                : ConditionValue.isFalse(
                        "NotAvailable",
                        "* There are no Machines with healthy control plane components, at least 1 required");
    }

    private void reportLegacy(Tally tally, List<CapiObject> machines, int before, boolean initialized) {
        CapiObject controlPlane = draft.object();
        int outdated = tally.replicas() - tally.updated();
        // This condition first appears with the first rollout.
        if (outdated > 0 || Outcome.of(controlPlane, "MachinesSpecUpToDate").isPresent()) {
            draft.legacyCondition(
                    "MachinesSpecUpToDate",
                    Outcome.warning(
                                    "RollingUpdateInProgress",
                                    "Rolling " + outdated + " replicas with outdated spec (" + tally.updated()
                                            + " replicas up to date)")
                            .unless(outdated == 0));
        }
        if (controlPlane.isDeleting()) {
            draft.legacyCondition("Resized", Outcome.waiting("Deleting"));
        } else {
            boolean allReady = api.layout() == Layout.V1BETA1
                    ? machines.stream()
                            .allMatch(machine -> Outcome.of(machine, "Ready")
                                    .filter(Outcome::holds)
                                    .isPresent())
                    : tally.ready() == tally.replicas();
            tally.reportResized(draft, "control plane", before, allReady);
        }
        if (tally.replicas() >= tally.desired()) {
            draft.legacyCondition("MachinesCreated", Outcome.FINE);
        }
        Tally.reportLegacyReadiness(draft, machines);
        draft.legacyCondition(
                        "Available", Outcome.waiting("WaitingForKubeadmInit").unless(initialized))
                .legacyReady("MachinesSpecUpToDate", "Resized", "MachinesReady", "Available");
    }

    /**
     * Returns the machines' lowest version. From v1beta2 on, the version that a kubelet reports takes precedence over
     * its Machine's spec.
     */
    private static Optional<String> lowestVersion(Layout layout, List<CapiObject> machines) {
        return machines.stream()
                .map(machine -> {
                    String running = machine.string(StatusField.KUBELET_VERSION);
                    return layout == Layout.V1BETA1 || running.isEmpty() ? machine.version() : running;
                })
                .filter(version -> KubernetesVersion.parse(version).isPresent())
                .min(Comparator.comparing(
                        version -> KubernetesVersion.parse(version).orElseThrow()));
    }
}
