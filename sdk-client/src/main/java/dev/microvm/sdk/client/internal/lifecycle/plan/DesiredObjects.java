package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.AppliedKinds;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Computes the desired objects from a goal and the cluster's current state, or refuses the goal. */
public final class DesiredObjects {
    private DesiredObjects() {}

    /** Returns the desired objects in the order to write them. */
    public static List<Desired> of(ClusterState state, Goal goal) {
        Conflicts.requireChangeable(state, goal);
        List<Desired> objects = withAppliedKinds(state, goal).stream()
                .map(object -> new Desired(object, state.find(ObjectKey.of(object)), false))
                .toList();
        objects = Upgrades.overlay(objects, state, goal);
        objects = Restarts.overlay(objects, state, goal);
        objects = DrainedHosts.keepOut(objects, state);
        objects = TemplateReuse.keepEqualTemplates(objects, state);
        objects = RemovedHosts.of(state, objects).keepingTokens(objects);
        objects = objects.stream()
                .map(desired -> desired.patches() ? desired : StoredSettings.keepIn(desired, state, goal))
                .map(desired -> desired.patches() ? desired : owned(desired, state, goal))
                .toList();
        ImmutableFields.check(state, objects);
        objects.forEach(desired -> Conflicts.requireAdoptable(desired, state));
        VersionRules.check(state, objects);
        return objects;
    }

    private static List<CapiObject> withAppliedKinds(ClusterState state, Goal goal) {
        ObjectKey key =
                AppliedKinds.key(state.snapshot().namespace(), state.snapshot().name());
        Optional<CapiObject> record = AppliedKinds.in(state.find(key))
                .covering(goal.objects(), key)
                .filter(unused -> goal.whole())
                .map(configMap -> new CapiObject(GivenObjects.movable(configMap.tree())));
        Stream<CapiObject> others =
                goal.objects().stream().filter(object -> !ObjectKey.of(object).equals(key));
        return Stream.concat(record.stream(), others).toList();
    }

    /**
     * Marks an object as this cluster's, and drops owner references that come from another server, since they would
     * make the garbage collector delete it. The controllers adopt the object again. An object that a controller created
     * is not marked, so that it remains that controller's to delete.
     */
    private static Desired owned(Desired desired, ClusterState state, Goal goal) {
        Tree object = desired.object().tree();
        List<Tree> owners = desired.object().ownerReferences();
        List<Tree> kept =
                owners.stream().filter(owner -> !isStale(owner, state, goal)).toList();
        if (kept.size() < owners.size()) {
            object = kept.isEmpty()
                    ? object.without("metadata", "ownerReferences")
                    : object.withAt(kept, "metadata", "ownerReferences");
        }
        boolean madeByController = owners.stream()
                .anyMatch(owner -> owner.isTrue("controller") && isOfClusterApi(owner) && !isCluster(owner));
        return desired.key().isNamespace() || madeByController
                ? desired.with(object)
                : desired.with(state.ownership()
                        .mark(new CapiObject(object), desired.stored())
                        .tree());
    }

    private static boolean isStale(Tree owner, ClusterState state, Goal goal) {
        boolean comesWithTheCluster = isOfClusterApi(owner)
                || goal.objects().stream()
                        .anyMatch(given -> given.kind().equals(owner.string("kind"))
                                && given.name().equals(owner.string("name")));
        return comesWithTheCluster
                && state.stored().values().stream()
                        .noneMatch(stored -> stored.uid().equals(owner.string("uid")));
    }

    private static boolean isOfClusterApi(Tree owner) {
        return ApiVersions.group(owner.string("apiVersion")).endsWith(Kind.CLUSTER.group());
    }

    private static boolean isCluster(Tree owner) {
        return owner.string("kind").equals(Kind.CLUSTER.kind());
    }
}
