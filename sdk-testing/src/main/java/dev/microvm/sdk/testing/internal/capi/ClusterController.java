package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.Ownership;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Adopts a Cluster's infrastructure and control plane, sums them up, and deletes them in the one safe order. */
record ClusterController(Api api, Workloads workloads) implements Controller {
    private static final String FINALIZER = "cluster.cluster.x-k8s.io";

    @Override
    public void reconcile(Draft draft) {
        draft.holdWith(FINALIZER);
        CapiObject cluster = draft.object();
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        Optional<CapiObject> infrastructure = referred(cluster, Kind.MICROVM_CLUSTER, "infrastructureRef");
        Optional<CapiObject> controlPlane = referred(cluster, Kind.CONTROL_PLANE, "controlPlaneRef");
        if (cluster.isDeleting()) {
            summarize(draft, infrastructure, controlPlane);
            delete(draft, infrastructure, controlPlane);
            return;
        }
        // Cluster API stopped marking itself as the controller of these two in 1.13.
        Ownership ownership = api.layout() == Layout.V1BETA1 ? Ownership.CONTROLLER : Ownership.PLAIN;
        Stream.concat(infrastructure.stream(), controlPlane.stream())
                .forEach(part -> api.edit(part).joinCluster(cluster, ownership).save());
        infrastructure.filter(found -> found.tree().isTrue("status", "ready")).ifPresent(found -> copy(found, draft));
        draft.status("phase", phase(draft.object())).condition("Deleting", false);
        summarize(draft, infrastructure, controlPlane);
        require(cluster, "infrastructureRef", infrastructure);
        require(cluster, "controlPlaneRef", controlPlane);
        draft.observed();
    }

    private Optional<CapiObject> referred(CapiObject cluster, Kind kind, String field) {
        Tree reference = cluster.tree().tree("spec", field);
        return api.store()
                .find(kind, cluster, reference.string("name"))
                .filter(found -> reference.string("kind").equals(found.kind()));
    }

    private static void require(CapiObject cluster, String field, Optional<CapiObject> found) {
        Tree reference = cluster.tree().tree("spec", field);
        if (found.isEmpty() && !reference.isEmpty()) {
            throw new ReconcileException(reference.string("kind") + " \"" + reference.string("name") + "\" not found");
        }
    }

    private void copy(CapiObject infrastructure, Draft draft) {
        if (!draft.object().hasEndpoint() && infrastructure.hasEndpoint()) {
            draft.set(infrastructure.tree().tree("spec", "controlPlaneEndpoint"), "spec", "controlPlaneEndpoint")
                    .saveSpec();
        }
        draft.status(StatusField.INFRASTRUCTURE_PROVISIONED, true);
        Tree domains = infrastructure.tree().tree("status", "failureDomains");
        if (domains.isEmpty()) {
            draft.remove("status", "failureDomains");
        } else {
            draft.status("failureDomains", api.layout().failureDomains(domains));
        }
    }

    private static String phase(CapiObject cluster) {
        if (cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED) && cluster.hasEndpoint()) {
            return "Provisioned";
        }
        return cluster.tree().at("spec", "infrastructureRef") == null ? "Pending" : "Provisioning";
    }

    private void summarize(Draft draft, Optional<CapiObject> infrastructure, Optional<CapiObject> controlPlane) {
        CapiObject cluster = draft.object();
        List<CapiObject> pools = api.store().inCluster(Kind.DEPLOYMENT, cluster);
        List<CapiObject> all =
                Stream.concat(controlPlane.stream(), pools.stream()).toList();
        boolean initialized = cluster.holds("ControlPlaneInitialized")
                || controlPlane
                        .filter(found -> found.isTrue(StatusField.INITIALIZED))
                        .isPresent();
        if (api.layout() == Layout.V1BETA1
                ? controlPlane
                        .filter(found -> found.tree().isTrue("status", "ready"))
                        .isPresent()
                : initialized) {
            draft.status(StatusField.CONTROL_PLANE_REACHED, true);
        }
        Outcome infrastructureReady = Outcome.readinessOf(infrastructure, Outcome.waiting("WaitingForInfrastructure"));
        Outcome controlPlaneReady = Outcome.readinessOf(controlPlane, Outcome.waiting("WaitingForControlPlane"));
        draft.legacyCondition("Ready", infrastructureReady.and(controlPlaneReady))
                .legacyCondition("InfrastructureReady", infrastructureReady)
                .legacyCondition("ControlPlaneReady", controlPlaneReady)
                .legacyCondition(
                        "ControlPlaneInitialized",
                        Outcome.waiting("WaitingForControlPlaneProviderInitialized")
                                .unless(initialized));

        boolean controlPlaneAvailable =
                controlPlane.filter(found -> found.holds("Available")).isPresent();
        boolean workersAvailable = allHold(pools, "Available");
        boolean reachable = workloads.isReachable(cluster);
        draft.condition(
                        "Available",
                        infrastructureReady.holds()
                                && controlPlaneAvailable
                                && workersAvailable
                                && reachable
                                && !cluster.isDeleting())
                .condition(
                        "InfrastructureReady",
                        infrastructure.isEmpty() ? Outcome.waiting("DoesNotExist") : infrastructureReady)
                .condition("ControlPlaneInitialized", initialized, initialized ? "Initialized" : "NotInitialized", "")
                .condition(
                        "ControlPlaneAvailable",
                        controlPlaneAvailable,
                        controlPlaneAvailable ? "Available" : "NotAvailable",
                        "")
                .condition("WorkersAvailable", workersAvailable, workersAvailable ? "Available" : "NotAvailable", "")
                .condition("RemoteConnectionProbe", reachable, reachable ? "ProbeSucceeded" : "ProbeFailed", "")
                .condition("Remediating", false);
        for (String type : List.of("RollingOut", "ScalingUp", "ScalingDown")) {
            draft.condition(type, all.stream().anyMatch(part -> part.holds(type)));
        }
        count(
                draft,
                "ControlPlane",
                StatusField.CONTROL_PLANE_COUNTS,
                controlPlane.stream().toList());
        count(draft, "Worker", StatusField.WORKER_COUNTS, pools);
    }

    private static void count(Draft draft, String role, StatusField field, List<CapiObject> parts) {
        for (String aspect : List.of("Ready", "UpToDate")) {
            boolean holds = allHold(parts, "Machines" + aspect);
            draft.condition(role + "Machines" + aspect, holds, (holds ? "" : "Not") + aspect, "");
        }
        draft.status(
                field,
                Tree.of(
                        "desiredReplicas", sum(parts, CapiObject::desiredReplicas),
                        "replicas",
                                sum(parts, part -> (int) part.tree()
                                        .integer("status", "replicas")
                                        .orElse(0)),
                        "readyReplicas", sum(parts, part -> part.count(StatusField.READY_REPLICAS)),
                        "availableReplicas", sum(parts, part -> part.count(StatusField.AVAILABLE_REPLICAS)),
                        "upToDateReplicas", sum(parts, part -> part.count(StatusField.UP_TO_DATE_REPLICAS))));
    }

    private void delete(Draft draft, Optional<CapiObject> infrastructure, Optional<CapiObject> controlPlane) {
        CapiObject cluster = draft.object();
        draft.status("phase", "Deleting").observed();
        List<CapiObject> workers = Stream.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE)
                .flatMap(kind -> api.store().inCluster(kind, cluster).stream())
                .filter(object -> object.owner(Kind.CONTROL_PLANE).isEmpty())
                .toList();
        String reason;
        if (!workers.isEmpty()) {
            reason = "WaitingForWorkersDeletion";
            workers.stream()
                    .filter(object -> object.owner(Kind.DEPLOYMENT).isEmpty()
                            && object.owner(Kind.MACHINE_SET).isEmpty())
                    .forEach(api::delete);
        } else if (controlPlane.isPresent()) {
            reason = "WaitingForControlPlaneDeletion";
            api.delete(controlPlane.get());
        } else if (infrastructure.isPresent()) {
            reason = "WaitingForInfrastructureDeletion";
            api.delete(infrastructure.get());
            if (api.store().find(Key.of(infrastructure.get())).isEmpty()) {
                delete(draft, Optional.empty(), controlPlane);
                return;
            }
        } else {
            draft.condition("Deleting", true, "DeletionCompleted", "").release(FINALIZER);
            return;
        }
        draft.condition("Deleting", true, reason, "");
    }

    private static boolean allHold(List<CapiObject> parts, String type) {
        return parts.stream().allMatch(part -> part.holds(type));
    }

    private static int sum(List<CapiObject> parts, ToIntFunction<CapiObject> count) {
        return parts.stream().mapToInt(count).sum();
    }
}
