package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Makes and removes workers until a MachineSet has as many as it asks for. */
record MachineSetController(Api api, MachineFactory factory, Workloads workloads) implements Controller {
    static final String NO_NEW_MACHINES = "cluster.x-k8s.io/disable-machine-create";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        if (draft.object().owner(Kind.DEPLOYMENT).isEmpty()) {
            draft.joinCluster(cluster, OwnerRole.PLAIN);
        }
        draft.holdWith(Keys.SET_FINALIZER);
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        CapiObject set = draft.object();
        Optional<String> heldBack = Preflight.failure(api.store(), cluster, set);
        int before = machines(set).size();
        try {
            if (set.isDeleting()) {
                machines(set).forEach(api::delete);
            } else {
                factory.passOn(set, machines(set));
                remediate(set, heldBack);
                shrink(set);
                if (heldBack.isEmpty() && !set.hasAnnotation(NO_NEW_MACHINES)) {
                    grow(set, cluster);
                }
            }
        } finally {
            report(draft, before, heldBack, workloads.isReachable(cluster));
        }
        draft.observed();
        if (set.isDeleting() && machines(set).isEmpty()) {
            draft.release(Keys.SET_FINALIZER);
        }
    }

    private List<CapiObject> machines(CapiObject set) {
        return api.store().ownedBy(Kind.MACHINE, set);
    }

    private void remediate(CapiObject set, Optional<String> heldBack) {
        Remediation remediation = new Remediation(api);
        for (CapiObject machine : Remediation.waiting(machines(set))) {
            if (!new Freshness(api).isCurrentSet(set)) {
                remediation.decline(
                        machine,
                        "CannotBeRemediated",
                        "Machine won't be remediated because it is pending removal due to rollout");
            } else if (heldBack.isPresent()) {
                remediation.decline(machine, "RemediationDeferred", "* " + heldBack.get());
            } else {
                remediation.delete(machine, Outcome.FINE);
            }
        }
    }

    private void grow(CapiObject set, CapiObject cluster) {
        int missing = set.desiredReplicas() - machines(set).size();
        if (missing <= 0) {
            return;
        }
        CapiObject infrastructure = factory.adoptTemplate(Kind.MICROVM_TEMPLATE, set.infrastructureName(), cluster);
        Optional<Tree> config = Optional.of(set.bootstrapName())
                .filter(name -> !name.isEmpty())
                .map(name -> MachineFactory.cloneOf(factory.adoptTemplate(Kind.CONFIG_TEMPLATE, name, cluster)));
        CapiObject machine = factory.newMachine(
                        MergePatch.apply(set.tree(GroupField.TEMPLATE_METADATA), Tree.of("labels", selector(set))))
                .with(MachineField.SPEC, set.tree(MachineField.SPEC));
        for (int i = 0; i < missing; i++) {
            factory.create(set, machine, infrastructure, config);
        }
    }

    private void shrink(CapiObject set) {
        List<CapiObject> machines = machines(set);
        if (machines.size() <= set.desiredReplicas()) {
            return;
        }
        // Names have random suffixes, so sorting by name stands in for a random order.
        Comparator<CapiObject> order =
                switch (GroupField.DELETION_ORDER.in(set.tree()).string()) {
                    case "Oldest" -> Comparator.comparing(CapiObject::created);
                    case "Newest" -> Comparator.comparing(CapiObject::created).reversed();
                    default -> Comparator.comparing(CapiObject::name);
                };
        machines.stream()
                .sorted(Comparator.<CapiObject, Boolean>comparing(machine -> !machine.isDeleting())
                        .thenComparing(machine -> !machine.hasAnnotation(Keys.DELETE_MACHINE))
                        .thenComparing(machine -> machine.holds("NodeHealthy"))
                        .thenComparing(order))
                .limit(machines.size() - (long) Math.max(0, set.desiredReplicas()))
                .forEach(api::delete);
    }

    private void report(Draft draft, int before, Optional<String> heldBack, boolean reachable) {
        CapiObject set = draft.object();
        List<CapiObject> machines = machines(set);
        // A MachineSet has no legacy count of updated machines.
        Tally tally = Tally.of(set, machines, 0, reachable);
        Optional<String> blocker = heldBack.filter(unused -> tally.replicas() < tally.desired());
        tally.report(draft, selector(set), machines, blocker.stream().toList());
        tally.reportResized(draft, "MachineSet", before, tally.nodesReady() == tally.replicas());
        if (machines.isEmpty()) {
            draft.legacyCondition("MachinesReady", Outcome.FINE);
        }
        Tally.reportLegacyReadiness(draft, machines);
        draft.set(StatusField.LEGACY_AVAILABLE_REPLICAS, tally.nodesReady())
                .condition("Deleting", tally.deleting(set, "Deleting", "Deleting"))
                .legacyCondition(
                        "MachinesCreated",
                        blocker.map(why -> Outcome.error("PreflightCheckFailed", why))
                                .orElse(Outcome.FINE))
                .legacyReady("MachinesCreated", "Resized", "MachinesReady");
    }

    private static Tree selector(CapiObject set) {
        return set.tree(GroupField.SELECTOR)
                .with(Keys.CLUSTER_NAME, set.clusterName())
                .with(Keys.SET_NAME, set.name());
    }
}
