package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Keeps one MachineSet for each revision of a pool, and moves the machines to the newest. */
record DeploymentController(Api api, MachineFactory factory) implements Controller {
    static final String REVISION = "machinedeployment.clusters.x-k8s.io/revision";
    private static final String TEMPLATE_HASH = "machine-template-hash";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        draft.joinCluster(cluster, OwnerRole.PLAIN).holdWith(Keys.DEPLOYMENT_FINALIZER);
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        CapiObject pool = draft.object();
        try {
            if (pool.isDeleting()) {
                sets(pool).forEach(api::delete);
            } else {
                factory.adoptTemplate(Kind.MICROVM_TEMPLATE, pool.infrastructureName(), cluster);
                if (!pool.bootstrapName().isEmpty()) {
                    factory.adoptTemplate(Kind.CONFIG_TEMPLATE, pool.bootstrapName(), cluster);
                }
                roll(draft);
            }
        } finally {
            report(draft);
        }
        draft.observed();
        if (pool.isDeleting() && sets(pool).isEmpty()) {
            draft.release(Keys.DEPLOYMENT_FINALIZER);
        }
    }

    /** Returns a pool's MachineSets, oldest revision first. */
    private List<CapiObject> sets(CapiObject pool) {
        return api.store().ownedBy(Kind.MACHINE_SET, pool).stream()
                .sorted(Comparator.comparingLong(DeploymentController::revision))
                .toList();
    }

    private void roll(Draft draft) {
        CapiObject pool = draft.object();
        // Old sets get the timeouts too, since it is their machines that are drained.
        for (CapiObject set : sets(pool)) {
            api.edit(set).change(stored -> Timeouts.copy(pool, stored)).save();
        }
        List<CapiObject> old = new ArrayList<>(sets(pool));
        old.removeIf(CapiObject::isDeleting);
        long latest = old.isEmpty() ? 0 : revision(old.get(old.size() - 1));
        boolean held = pool.isTrue(ClusterField.PAUSED);
        Optional<CapiObject> found = old.stream()
                .filter(set -> held || new Freshness(api).isCurrentSet(set))
                .reduce((a, b) -> b);
        if (found.isEmpty() && held) {
            return;
        }
        CapiObject current = found.orElseGet(() -> createSet(pool, latest + 1));
        old.remove(current);
        String revision = Long.toString(revision(current) < latest ? latest + 1 : revision(current));
        draft.annotate(REVISION, revision);

        SetSizes rollout = new SetSizes(api, pool, current, old);
        Draft edit = api.edit(current).annotate(REVISION, revision).set(GroupField.REPLICAS, rollout.sizeOfCurrent());
        if (!held) {
            edit.set(
                    GroupField.TEMPLATE_METADATA,
                    MergePatch.apply(
                            current.tree(GroupField.TEMPLATE_METADATA), pool.tree(GroupField.TEMPLATE_METADATA)));
        }
        edit.removeAnnotation(MachineSetController.NO_NEW_MACHINES).save();
        if (!held) {
            rollout.shrinkOld();
            removeEmptied(pool, old);
        }
    }

    private CapiObject createSet(CapiObject pool, long revision) {
        String name = factory.newName(Kind.MACHINE_SET, pool);
        String hash = Integer.toUnsignedString(Freshness.revisionOf(pool).hashCode()) + "-"
                + name.substring(name.length() - MachineFactory.SUFFIX_LENGTH);
        Tree own = selector(pool).with(TEMPLATE_HASH, hash);
        Tree template = MergePatch.apply(pool.tree(GroupField.TEMPLATE), Tree.EMPTY.withAt(own, "metadata", "labels"));

        Tree metadata = Tree.of(
                "labels", template.tree("metadata", "labels"),
                "annotations", Tree.of(REVISION, Long.toString(revision)),
                "finalizers", List.of(Keys.SET_FINALIZER));
        CapiObject set = Kind.MACHINE_SET
                .blank(api.layout())
                .with(ClusterField.NAME_IN_MEMBER, pool.clusterName())
                .with(GroupField.REPLICAS, 0)
                .with(GroupField.SELECTOR, own)
                .with(GroupField.TEMPLATE, template);
        String order = pool.string(GroupField.DELETION_ORDER);
        set = order.isEmpty() ? set : set.with(GroupField.DELETION_ORDER, order);
        return api.create(Kind.MACHINE_SET, name, set.tree().with("metadata", metadata), pool, OwnerRole.CONTROLLER);
    }

    private void removeEmptied(CapiObject pool, List<CapiObject> old) {
        long kept = GroupField.REVISION_HISTORY_LIMIT.existsIn(api.layout())
                ? pool.field(GroupField.REVISION_HISTORY_LIMIT).integerOr(1)
                : 0;
        old.stream()
                .limit(Math.max(0, old.size() - kept))
                .filter(set -> set.desiredReplicas() == 0
                        && api.store().ownedBy(Kind.MACHINE, set).isEmpty())
                .forEach(api::delete);
    }

    private void report(Draft draft) {
        CapiObject pool = draft.object();
        List<CapiObject> sets = sets(pool);
        List<CapiObject> machines = sets.stream()
                .flatMap(set -> api.store().ownedBy(Kind.MACHINE, set).stream())
                .toList();
        Freshness freshness = new Freshness(api);
        Tally tally = Tally.ofSets(pool, sets, freshness::isCurrentSet);
        tally.report(draft, selector(pool), machines, List.of());
        tally.reportRollout(draft, machines);
        int counted = api.layout() == Layout.V1BETA1 ? tally.nodesReady() : tally.replicas();
        String moving = counted < tally.desired() ? "ScalingUp" : "ScalingDown";
        int spared = SetSizes.spared(pool);
        int needed = pool.desiredReplicas() - spared;
        draft.set(StatusField.PHASE, counted == tally.desired() ? "Running" : moving)
                .set(StatusField.LEGACY_AVAILABLE_REPLICAS, tally.nodesReady())
                .condition("Available", available(pool, tally.available(), spared))
                .condition("Deleting", tally.deleting(pool, "Deleting", "Deleting"))
                .legacyCondition(
                        "Available",
                        Outcome.warning(
                                        "WaitingForAvailableMachines",
                                        "Minimum availability requires " + needed + " replicas, current "
                                                + tally.nodesReady() + " available")
                                .unless(tally.nodesReady() >= needed))
                .legacyCondition(
                        "MachineSetReady",
                        Outcome.readinessOf(
                                sets.stream().filter(freshness::isCurrentSet).reduce((a, b) -> b),
                                Outcome.waiting("WaitingForMachineSet")))
                .legacyReady("Available");
    }

    private static ConditionValue available(CapiObject pool, int available, int spared) {
        int needed = pool.desiredReplicas() - spared;
        if (pool.isDeleting()) {
            return ConditionValue.isFalse("NotAvailable", "Deletion in progress");
        }
        return available >= needed
                ? ConditionValue.isTrue("Available")
                : ConditionValue.isFalse(
                        "NotAvailable",
                        available + " available replicas, at least " + needed
                                + " required (spec.strategy.rollout.maxUnavailable is " + spared + ", spec.replicas is "
                                + pool.desiredReplicas() + ")");
    }

    private static Tree selector(CapiObject pool) {
        return pool.tree(GroupField.SELECTOR)
                .with(Keys.CLUSTER_NAME, pool.clusterName())
                .with(Keys.DEPLOYMENT_NAME, pool.name());
    }

    private static long revision(CapiObject set) {
        String text = set.annotation(REVISION);
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
    }
}
