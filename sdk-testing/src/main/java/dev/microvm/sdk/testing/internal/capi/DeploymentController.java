package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Condition;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.Ownership;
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
        draft.joinCluster(cluster, Ownership.PLAIN).holdWith(Keys.DEPLOYMENT_FINALIZER);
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
            Tree spec = new Timeouts(api.layout()).copy(pool.machineSpec(), set.machineSpec());
            api.edit(set).set(spec, "spec", "template", "spec").save();
        }
        List<CapiObject> old = new ArrayList<>(sets(pool));
        old.removeIf(CapiObject::isDeleting);
        long latest = old.isEmpty() ? 0 : revision(old.get(old.size() - 1));
        boolean held = pool.tree().isTrue("spec", "paused");
        Optional<CapiObject> found = old.stream()
                .filter(set -> held || new Freshness(api).isCurrentSet(set))
                .reduce((a, b) -> b);
        if (found.isEmpty() && held) {
            return;
        }
        CapiObject current = found.orElseGet(() -> createSet(pool, latest + 1));
        old.remove(current);
        String revision = Long.toString(revision(current) < latest ? latest + 1 : revision(current));
        draft.set(revision, "metadata", "annotations", REVISION);

        Rollout rollout = new Rollout(api, pool, current, old);
        Draft edit = api.edit(current)
                .set(revision, "metadata", "annotations", REVISION)
                .set(rollout.sizeOfCurrent(), "spec", "replicas");
        if (!held) {
            Tree metadata = current.tree().tree("spec", "template", "metadata");
            edit.set(
                    MergePatch.apply(metadata, pool.tree().tree("spec", "template", "metadata")),
                    "spec",
                    "template",
                    "metadata");
        }
        edit.remove("metadata", "annotations", MachineSetController.NO_NEW_MACHINES)
                .save();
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
        Tree template =
                MergePatch.apply(pool.tree().tree("spec", "template"), Tree.EMPTY.withAt(own, "metadata", "labels"));
        Tree spec = Tree.of(
                "clusterName",
                pool.clusterName(),
                "replicas",
                0,
                "selector",
                Tree.of("matchLabels", own),
                "template",
                template);
        Tree metadata = Tree.of(
                "labels", template.tree("metadata", "labels"),
                "annotations", Tree.of(REVISION, Long.toString(revision)),
                "finalizers", List.of(Keys.SET_FINALIZER));
        Tree content = Tree.of("metadata", metadata, "spec", spec);
        String order = api.layout().deletionOrder(Field.root(pool.tree())).string();
        if (!order.isEmpty()) {
            Field root = Field.root(content.with("kind", Kind.MACHINE_SET.kind()));
            content = api.layout().deletionOrder(root).setIn(content, order);
        }
        return api.create(Kind.MACHINE_SET, name, content, pool, Ownership.CONTROLLER);
    }

    private void removeEmptied(CapiObject pool, List<CapiObject> old) {
        long kept = api.layout() == Layout.V1BETA1
                ? pool.tree().integer("spec", "revisionHistoryLimit").orElse(1)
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
        int spared = Rollout.limits(api.layout(), pool).unavailable();
        int needed = pool.desiredReplicas() - spared;
        draft.status("phase", counted == tally.desired() ? "Running" : moving)
                .status(StatusField.LEGACY_AVAILABLE_REPLICAS, tally.nodesReady())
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

    private static Condition available(CapiObject pool, int available, int spared) {
        int needed = pool.desiredReplicas() - spared;
        if (pool.isDeleting()) {
            return Condition.isFalse("NotAvailable", "Deletion in progress");
        }
        return available >= needed
                ? Condition.isTrue("Available")
                : Condition.isFalse(
                        "NotAvailable",
                        available + " available replicas, at least " + needed
                                + " required (spec.strategy.rollout.maxUnavailable is " + spared + ", spec.replicas is "
                                + pool.desiredReplicas() + ")");
    }

    private static Tree selector(CapiObject pool) {
        return pool.tree()
                .tree("spec", "selector", "matchLabels")
                .with(Keys.CLUSTER_NAME, pool.clusterName())
                .with(Keys.DEPLOYMENT_NAME, pool.name());
    }

    private static long revision(CapiObject set) {
        String text = set.annotation(REVISION);
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
    }
}
