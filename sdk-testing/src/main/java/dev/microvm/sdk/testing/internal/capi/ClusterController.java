package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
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
        OwnerRole ownership = api.layout() == Layout.V1BETA1 ? OwnerRole.CONTROLLER : OwnerRole.PLAIN;
        Stream.concat(infrastructure.stream(), controlPlane.stream())
                .forEach(part -> api.edit(part).joinCluster(cluster, ownership).save());
        infrastructure.filter(found -> found.isTrue(ProviderField.READY)).ifPresent(found -> copy(found, draft));
        draft.set(StatusField.PHASE, phase(draft.object())).condition("Deleting", false);
        summarize(draft);
        require(cluster, ClusterField.INFRASTRUCTURE_REF, infrastructure);
        require(cluster, ClusterField.CONTROL_PLANE_REF, controlPlane);
        draft.observed();
    }

    private Optional<CapiObject> infrastructureOf(CapiObject cluster) {
        return referred(cluster, Kind.MICROVM_CLUSTER, ClusterField.INFRASTRUCTURE_REF);
    }

    private Optional<CapiObject> controlPlaneOf(CapiObject cluster) {
        return referred(cluster, Kind.CONTROL_PLANE, ClusterField.CONTROL_PLANE_REF);
    }

    private Optional<CapiObject> referred(CapiObject cluster, Kind kind, ApiField field) {
        Tree reference = cluster.tree(field);
        return api.store()
                .find(kind, cluster, reference.string("name"))
                .filter(found -> reference.string("kind").equals(found.kind()));
    }

    private static void require(CapiObject cluster, ApiField field, Optional<CapiObject> found) {
        Tree reference = cluster.tree(field);
        if (found.isEmpty() && !reference.isEmpty()) {
            throw new ReconcileException(reference.string("kind") + " \"" + reference.string("name") + "\" not found");
        }
    }

    private void copy(CapiObject infrastructure, Draft draft) {
        if (!draft.object().hasEndpoint() && infrastructure.hasEndpoint()) {
            draft.set(ClusterField.ENDPOINT, infrastructure.tree(ClusterField.ENDPOINT))
                    .saveSpec();
        }
        draft.set(StatusField.INFRASTRUCTURE_PROVISIONED, true);
        Tree domains = infrastructure.tree(StatusField.FAILURE_DOMAINS);
        if (domains.isEmpty()) {
            draft.remove(StatusField.FAILURE_DOMAINS);
        } else {
            draft.set(StatusField.FAILURE_DOMAINS, api.layout().failureDomains(domains));
        }
    }

    private static String phase(CapiObject cluster) {
        if (cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED) && cluster.hasEndpoint()) {
            return "Provisioned";
        }
        return cluster.has(ClusterField.INFRASTRUCTURE_REF) ? "Provisioning" : "Pending";
    }

    private void summarize(Draft draft) {
        CapiObject cluster = draft.object();
        new ClusterConditions(api, draft, infrastructureOf(cluster), controlPlaneOf(cluster))
                .report(workloads.connectionTo(cluster));
    }

    private void delete(Draft draft) {
        CapiObject cluster = draft.object();
        Optional<ConditionValue> stage = deleteWorkers(cluster)
                .or(() -> deletePart(controlPlaneOf(cluster), "ControlPlane"))
                .or(() -> deletePart(infrastructureOf(cluster), "Infrastructure"));
        draft.set(StatusField.PHASE, "Deleting")
                .observed()
                .condition("Deleting", stage.orElse(Parts.DELETION_COMPLETED));
        summarize(draft);
        if (stage.isEmpty()) {
            draft.release(FINALIZER);
        }
    }

    private Optional<ConditionValue> deleteWorkers(CapiObject cluster) {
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
                        + ConditionSummaries.names(workers));
            }
        }
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of(ConditionValue.isTrue("WaitingForWorkersDeletion").withMessage(String.join("\n", left)));
    }

    private Optional<ConditionValue> deletePart(Optional<CapiObject> part, String role) {
        return part.flatMap(found -> Parts.delete(api, found, role));
    }
}
