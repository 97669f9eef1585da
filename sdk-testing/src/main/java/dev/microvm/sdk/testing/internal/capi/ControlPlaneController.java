package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Adds, replaces and removes control-plane machines, one at a time. */
record ControlPlaneController(Api api, MachineFactory factory, Workloads workloads) implements Controller {
    private static final String CLEANUP_HOOK = MachineDeletion.PRE_TERMINATE_HOOK + "/kcp-cleanup";

    @Override
    public void reconcile(Draft draft) {
        Optional<String> owner = draft.object().owner(Kind.CLUSTER);
        if (owner.isEmpty()) {
            return;
        }
        CapiObject cluster = api.store().get(Kind.CLUSTER, draft.object(), owner.get());
        draft.holdWith(Keys.CONTROL_PLANE_FINALIZER);
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        CapiObject controlPlane = draft.object();
        int before = machines(controlPlane).size();
        List<String> blockers = List.of();
        try {
            if (controlPlane.isDeleting()) {
                delete(controlPlane, cluster);
            } else if (cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)) {
                CapiObject template =
                        factory.adoptTemplate(Kind.MICROVM_TEMPLATE, controlPlane.infrastructureName(), cluster);
                ClusterSecrets.ensure(api, controlPlane, cluster, workloads.servers());
                factory.passOn(controlPlane, machines(controlPlane));
                remediate(controlPlane);
                blockers = resize(controlPlane, cluster, template);
            }
        } finally {
            new ControlPlaneStatus(api, workloads, draft, cluster).report(machines(controlPlane), before, blockers);
        }
        draft.observed();
        if (controlPlane.isDeleting() && machines(controlPlane).isEmpty()) {
            draft.release(Keys.CONTROL_PLANE_FINALIZER);
        }
    }

    private List<CapiObject> machines(CapiObject controlPlane) {
        return api.store().ownedBy(Kind.MACHINE, controlPlane);
    }

    /**
     * Deletes the control plane's machines once no workers are left, because draining a worker needs the cluster's API.
     */
    private void delete(CapiObject controlPlane, CapiObject cluster) {
        if (!ControlPlaneStatus.hasWorkers(api, cluster)) {
            machines(controlPlane).forEach(api::delete);
            machines(controlPlane).forEach(this::releaseHook);
        }
    }

    private void releaseHook(CapiObject machine) {
        api.edit(machine).removeAnnotation(CLEANUP_HOOK).save();
    }

    /** Deletes one machine that has failed a health check, if the others are well enough to carry on without it. */
    private void remediate(CapiObject controlPlane) {
        List<CapiObject> machines = machines(controlPlane);
        List<CapiObject> failed = Remediation.waiting(machines);
        if (failed.isEmpty() || machines.stream().anyMatch(CapiObject::isDeleting)) {
            return;
        }
        Remediation remediation = new Remediation(api);
        CapiObject chosen = failed.get(0);
        List<CapiObject> others = without(chosen, machines);
        boolean initialized = controlPlane.isTrue(StatusField.INITIALIZED);
        if (initialized && others.isEmpty()) {
            remediation.decline(
                    chosen,
                    "CannotBeRemediated",
                    "KubeadmControlPlane can't remediate if current replicas are less or equal to 1");
        } else if (!initialized
                || 2 * others.stream().filter(ControlPlaneHealth::isHealthy).count() > others.size()) {
            remediation.delete(chosen, Outcome.warning("RemediationInProgress", ""));
        }
    }

    /** Adds or removes a machine if one is due, and returns the reasons that block doing so. */
    private List<String> resize(CapiObject controlPlane, CapiObject cluster, CapiObject template) {
        List<CapiObject> machines = machines(controlPlane);
        if (machines.stream().anyMatch(CapiObject::isDeleting)) {
            machines.stream().filter(CapiObject::isDeleting).forEach(this::releaseHook);
            return List.of();
        }
        // The machines keep their last conditions after the connection is lost, so those alone would not stop a resize.
        if (!machines.isEmpty() && workloads.connectionTo(cluster).isLost()) {
            return List.of();
        }
        List<CapiObject> outdated = machines.stream()
                .filter(Predicate.not(new Freshness(api)::isUpToDate))
                .toList();
        long surge = controlPlane.surge();
        long room = controlPlane.desiredReplicas() + (outdated.isEmpty() ? 0 : surge) - machines.size();
        List<String> blockers = List.of();
        if (room > 0) {
            blockers = ControlPlaneHealth.blockers(machines);
            if (blockers.isEmpty()) {
                // A cluster is initialized once. If it has lost all its machines since, the next has nothing to join.
                boolean first = machines.isEmpty() && !controlPlane.isTrue(StatusField.INITIALIZED);
                add(controlPlane, template, first, Spread.forNew(cluster, machines, outdated));
            }
        } else if (room < 0 || !outdated.isEmpty()) {
            CapiObject chosen = Spread.toRemove(machines, outdated);
            blockers = ControlPlaneHealth.blockers(without(chosen, machines));
            if (blockers.isEmpty()) {
                api.delete(chosen);
            }
        }
        return blockers;
    }

    private static List<CapiObject> without(CapiObject chosen, List<CapiObject> machines) {
        return machines.stream()
                .filter(machine -> !machine.uid().equals(chosen.uid()))
                .toList();
    }

    /** Like Cluster API, it puts a hash in the place of a name that is too long for a label. */
    private static String labelValue(String name) {
        return Names.labelValue(name).isEmpty() ? name : "hash_" + ContentHash.of(name, 3) + "_z";
    }

    private void add(CapiObject controlPlane, CapiObject template, boolean first, Optional<String> host) {
        Tree own = Tree.of(
                "labels",
                ControlPlaneStatus.selector(controlPlane)
                        .with(Keys.CONTROL_PLANE_NAME, labelValue(controlPlane.name())),
                "annotations",
                Tree.of(CLEANUP_HOOK, "", Freshness.KUBEADM_SPEC_HASH, Freshness.kubeadmSpecHash(controlPlane)));
        CapiObject machine = factory.newMachine(MergePatch.apply(controlPlane.tree(GroupField.TEMPLATE_METADATA), own))
                .with(MachineField.CLUSTER_NAME, controlPlane.clusterName())
                .with(MachineField.VERSION, controlPlane.version());
        machine = host.isPresent() ? machine.with(MachineField.FAILURE_DOMAIN, host.get()) : machine;
        // Only a config that joins the control plane has this field, which is how the two sorts are told apart.
        CapiObject config = first
                ? controlPlane.without(KubeadmField.JOIN)
                : controlPlane
                        .without(KubeadmField.INIT)
                        .with(KubeadmField.JOIN_CONTROL_PLANE, controlPlane.tree(KubeadmField.JOIN_CONTROL_PLANE));
        factory.create(
                controlPlane,
                Timeouts.copy(controlPlane, machine),
                template,
                Optional.of(Tree.builder()
                        .putUnlessEmpty("spec", config.tree(KubeadmField.SPEC))
                        .build()));
    }
}
