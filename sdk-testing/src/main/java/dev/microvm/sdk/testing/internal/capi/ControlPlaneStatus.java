package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the status of a KubeadmControlPlane. */
final class ControlPlaneStatus {
    private ControlPlaneStatus() {}

    static Tree selector(CapiObject controlPlane) {
        return Tree.of(Keys.CLUSTER_NAME, controlPlane.clusterName(), Keys.CONTROL_PLANE, "");
    }

    /** Tells whether a machine's static pods and etcd member run, for which its Node need not be Ready. */
    static boolean isHealthy(CapiObject machine) {
        return machine.holds("EtcdMemberHealthy");
    }

    static void report(Api api, Draft draft, List<CapiObject> machines, boolean reachable) {
        CapiObject controlPlane = draft.object();
        Tally tally = Tally.of(controlPlane, machines, new Freshness(api)::isUpToDate);
        tally.report(draft, selector(controlPlane), "");
        tally.reportRollout(draft);
        lowestVersion(api.layout(), machines).ifPresent(version -> draft.status("version", version));
        boolean initialized = reachable || controlPlane.isTrue(StatusField.INITIALIZED);
        if (initialized) {
            draft.status(StatusField.INITIALIZED, true);
        }
        if (api.layout() == Layout.V1BETA1) {
            draft.status("ready", tally.nodesReady() > 0);
        }
        long healthy = machines.stream().filter(ControlPlaneStatus::isHealthy).count();
        long members = machines.stream()
                .filter(machine -> !machine.nodeName().isEmpty())
                .count();
        boolean certificates = ClusterSecrets.hasCertificates(api, controlPlane);
        boolean allHealthy = healthy > 0 && healthy == members;
        draft.condition("Available", initialized && certificates && 2 * healthy > members && !controlPlane.isDeleting())
                .condition("Initialized", initialized)
                .condition("CertificatesAvailable", certificates, certificates ? "Available" : "NotAvailable", "")
                .condition("EtcdClusterHealthy", allHealthy, allHealthy ? "Healthy" : "NotHealthy", "")
                .condition("ControlPlaneComponentsHealthy", allHealthy, allHealthy ? "Healthy" : "NotHealthy", "");

        Map<String, Outcome> legacy = new LinkedHashMap<>();
        legacy.put("MachinesCreated", Outcome.FINE);
        legacy.put(
                "MachinesSpecUpToDate",
                Outcome.warning(
                                "RollingUpdateInProgress",
                                "Rolling " + (tally.replicas() - tally.upToDate()) + " replicas with outdated spec")
                        .unless(tally.upToDate() == tally.replicas()));
        legacy.put("Resized", tally.resized());
        legacy.put("MachinesReady", MachineStatus.readinessOfAll(machines));
        legacy.put("Available", Outcome.waiting("WaitingForKubeadmInit").unless(initialized));
        legacy.put(
                "CertificatesAvailable",
                Outcome.waiting("WaitingForClusterInfrastructure").unless(certificates));
        draft.legacyCondition("Ready", legacy.values().stream().reduce(Outcome.FINE, Outcome::and));
        legacy.forEach(draft::legacyCondition);
    }

    /** From v1beta2 on, what a kubelet reports counts for more than what its Machine asks for. */
    private static Optional<String> lowestVersion(Layout layout, List<CapiObject> machines) {
        return machines.stream()
                .map(machine -> {
                    String running = machine.tree().string("status", "nodeInfo", "kubeletVersion");
                    return layout == Layout.V1BETA1 || running.isEmpty() ? machine.version() : running;
                })
                .filter(version -> KubernetesVersion.parse(version).isPresent())
                .min(Comparator.comparing(
                        version -> KubernetesVersion.parse(version).orElseThrow()));
    }
}
