package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.node.Cni;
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

/** Applies a ClusterResourceSet to the reachable clusters that it selects. Only a CNI has any effect there. */
record ResourceSetController(Api api, Workloads workloads) implements Controller {
    private static final String FINALIZER = "addons.cluster.x-k8s.io";

    @Override
    public void reconcile(Draft draft) {
        draft.holdWith(FINALIZER);
        CapiObject set = draft.object();
        draft.condition("Paused", set.isPaused());
        if (set.isPaused()) {
            return;
        }
        if (set.isDeleting()) {
            draft.release(FINALIZER);
            return;
        }
        List<CapiObject> clusters = Selection.of(
                        set.tree().tree("spec", "clusterSelector"),
                        api.store().inNamespace(Kind.CLUSTER, set.namespace()))
                .stream()
                .filter(cluster -> !cluster.isDeleting() && workloads.isReachable(cluster))
                .toList();
        draft.observed();
        if (clusters.isEmpty()) {
            return;
        }
        Outcome outcome = Outcome.FINE;
        for (Tree source : set.tree().trees("spec", "resources")) {
            outcome = outcome.and(apply(set, source, clusters));
        }
        draft.legacyCondition("ResourcesApplied", outcome)
                .condition(
                        "ResourcesApplied",
                        outcome.holds(),
                        outcome.holds() ? "Applied" : "NotApplied",
                        outcome.message());
        if (!outcome.holds()) {
            throw new ReconcileException(outcome.message());
        }
    }

    private Outcome apply(CapiObject set, Tree source, List<CapiObject> clusters) {
        Kind kind = source.string("kind").equals(Kind.SECRET.kind()) ? Kind.SECRET : Kind.CONFIG_MAP;
        String label = kind.kind() + " \"" + source.string("name") + "\"";
        Optional<CapiObject> found = api.store().find(kind, set, source.string("name"));
        if (found.isEmpty()) {
            return Outcome.warning("RetrievingResourceFailed", label + " not found");
        }
        Tree object = found.get().tree();
        if (kind == Kind.SECRET && !object.string("type").equals(Keys.RESOURCE_SET_SECRET_TYPE)) {
            return Outcome.warning("WrongSecretType", label + " is not of type " + Keys.RESOURCE_SET_SECRET_TYPE);
        }
        api.edit(found.get()).ownedBy(set, Ownership.PLAIN).save();
        List<CapiObject> lacking =
                clusters.stream().filter(cluster -> !workloads.hasCni(cluster)).toList();
        if (!lacking.isEmpty() && Cni.isIn(object)) {
            lacking.forEach(cluster -> workloads.installCni(Key.of(cluster)));
        }
        return Outcome.FINE;
    }
}
