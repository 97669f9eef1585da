package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Condition;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Ownership;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        if (cluster.isDeleting()) {
            delete(draft);
            return;
        }
        Optional<CapiObject> infrastructure = infrastructureOf(cluster);
        Optional<CapiObject> controlPlane = controlPlaneOf(cluster);
        // Cluster API stopped marking itself as the controller of these two in 1.13.
        Ownership ownership = api.layout() == Layout.V1BETA1 ? Ownership.CONTROLLER : Ownership.PLAIN;
        Stream.concat(infrastructure.stream(), controlPlane.stream())
                .forEach(part -> api.edit(part).joinCluster(cluster, ownership).save());
        infrastructure.filter(found -> found.tree().isTrue("status", "ready")).ifPresent(found -> copy(found, draft));
        draft.status("phase", phase(draft.object())).condition("Deleting", false);
        summarize(draft);
        require(cluster, "infrastructureRef", infrastructure);
        require(cluster, "controlPlaneRef", controlPlane);
        draft.observed();
    }

    private Optional<CapiObject> infrastructureOf(CapiObject cluster) {
        return referred(cluster, Kind.MICROVM_CLUSTER, "infrastructureRef");
    }

    private Optional<CapiObject> controlPlaneOf(CapiObject cluster) {
        return referred(cluster, Kind.CONTROL_PLANE, "controlPlaneRef");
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

    private void summarize(Draft draft) {
        CapiObject cluster = draft.object();
        new ClusterConditions(api, draft, infrastructureOf(cluster), controlPlaneOf(cluster))
                .report(workloads.connectionTo(cluster));
    }

    private void delete(Draft draft) {
        CapiObject cluster = draft.object();
        Optional<Condition> stage = deleteWorkers(cluster)
                .or(() -> deletePart(controlPlaneOf(cluster), "ControlPlane"))
                .or(() -> deletePart(infrastructureOf(cluster), "Infrastructure"));
        draft.status("phase", "Deleting").observed().condition("Deleting", stage.orElse(Parts.DELETION_COMPLETED));
        summarize(draft);
        if (stage.isEmpty()) {
            draft.release(FINALIZER);
        }
    }

    private Optional<Condition> deleteWorkers(CapiObject cluster) {
        List<String> left = new ArrayList<>();
        for (Kind kind : List.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE)) {
            List<CapiObject> workers = api.store().inCluster(kind, cluster).stream()
                    .filter(object -> object.owner(Kind.CONTROL_PLANE).isEmpty())
                    .toList();
            workers.stream()
                    .filter(object -> object.owner(Kind.DEPLOYMENT).isEmpty()
                            && object.owner(Kind.MACHINE_SET).isEmpty())
                    .forEach(api::delete);
            if (!workers.isEmpty()) {
                left.add("* " + (kind == Kind.MACHINE ? "Worker " : "") + kind.kind() + "s: "
                        + Summaries.names(workers));
            }
        }
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of(Condition.isTrue("WaitingForWorkersDeletion").withMessage(String.join("\n", left)));
    }

    private Optional<Condition> deletePart(Optional<CapiObject> part, String role) {
        return part.flatMap(found -> Parts.delete(api, found, role));
    }
}
