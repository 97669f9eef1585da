package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The desired state of a cluster, as one call asks for it.
 *
 * @param id an identifier that is the same for identical calls and through all their steps, and does not depend on any
 *     Secret
 * @param objects the objects to apply, each with its namespace
 * @param whole whether these are all of the cluster's objects, so that any others are pruned
 * @param fromBlueprint whether a field that a blueprint controls is removed when the objects lack it
 * @param removals the names of the MachineDeployments to delete, if the goal is not whole
 * @param sizesSeen the size that each group had when its change was deferred. A different size comes from a later
 *     scale, and is kept
 * @param upgrade an upgrade to apply on top of the objects, and of the stored groups that are not among them
 * @param restarts for each group to restart, the time before which its machines are replaced. It is applied in the same
 *     way as the upgrade
 */
public record Goal(
        String id,
        List<CapiObject> objects,
        boolean whole,
        boolean fromBlueprint,
        List<String> removals,
        Map<ObjectKey, Integer> sizesSeen,
        Optional<Upgrade> upgrade,
        Map<ObjectKey, Instant> restarts) {
    static final int ID_BYTES = 8;

    public static Goal ofObjects(List<CapiObject> objects, boolean fromBlueprint) {
        List<Tree> open = objects.stream()
                .filter(object -> !ObjectKey.of(object).is(Kind.SECRET))
                .map(CapiObject::tree)
                .toList();
        return new Goal(
                ContentHash.of(open, ID_BYTES),
                objects,
                true,
                fromBlueprint,
                List.of(),
                Map.of(),
                Optional.empty(),
                Map.of());
    }

    /** Returns the goal of an upgrade, combined with any changes that an earlier call deferred. */
    public static Goal ofUpgrade(Upgrade upgrade, Optional<Goal> left) {
        return onTopOf(left, toTree(upgrade), Optional.of(upgrade), Map.of());
    }

    /** Returns the goal of a restart, combined with any changes that an earlier call deferred. */
    public static Goal ofRestart(Map<ObjectKey, Instant> restarts, Optional<Goal> left) {
        return onTopOf(left, toTree(restarts), left.flatMap(Goal::upgrade), restarts);
    }

    private static Goal onTopOf(
            Optional<Goal> left, Tree call, Optional<Upgrade> upgrade, Map<ObjectKey, Instant> restarts) {
        return new Goal(
                        ContentHash.of(call, ID_BYTES),
                        left.map(Goal::objects).orElse(List.of()),
                        false,
                        left.map(Goal::fromBlueprint).orElse(false),
                        left.map(Goal::removals).orElse(List.of()),
                        left.map(Goal::sizesSeen).orElse(Map.of()),
                        upgrade,
                        restarts)
                .withRestartsOf(left);
    }

    /** Adds the restarts that an earlier call deferred. A later call never cancels a restart. */
    public Goal withRestartsOf(Optional<Goal> left) {
        Map<ObjectKey, Instant> all = new HashMap<>(left.map(Goal::restarts).orElse(Map.of()));
        all.putAll(restarts);
        return new Goal(id, objects, whole, fromBlueprint, removals, sizesSeen, upgrade, all);
    }

    /** Returns the part of this goal that is left for a later step. */
    public Goal rest(List<CapiObject> laterObjects, List<String> laterRemovals, Map<ObjectKey, Integer> sizes) {
        return new Goal(id, laterObjects, false, fromBlueprint, laterRemovals, sizes, upgrade, restarts);
    }

    Tree toTree() {
        Map<String, Integer> sizes = new TreeMap<>();
        sizesSeen.forEach((key, size) -> sizes.put(key.encode(), size));
        return Tree.builder()
                .put("id", id)
                .put("objects", objects.stream().map(CapiObject::tree).toList())
                .put("fromBlueprint", fromBlueprint)
                .put("removals", removals)
                .put("sizesSeen", Tree.from(sizes))
                .putUnlessEmpty("upgrade", upgrade.map(Goal::toTree).orElse(null))
                .putUnlessEmpty("restarts", toTree(restarts))
                .build();
    }

    /**
     * Reads a stored goal. It accepts only objects that a step can defer, so that permission to annotate a Cluster
     * cannot be used to write other objects.
     */
    static Goal fromTree(Tree tree, String namespace) {
        Map<ObjectKey, Integer> sizes = new HashMap<>();
        Tree stored = tree.tree("sizesSeen");
        stored.keySet()
                .forEach(key -> ObjectKey.decode(key)
                        .ifPresent(group ->
                                sizes.put(group, (int) stored.integer(key).orElse(0))));
        Map<ObjectKey, Instant> restarts = new HashMap<>();
        tree.stringMap("restarts")
                .forEach((key, time) -> ObjectKey.decode(key)
                        .ifPresent(group -> Timestamps.parse(time).ifPresent(at -> restarts.put(group, at))));
        return new Goal(
                tree.string("id"),
                tree.trees("objects").stream()
                        .map(CapiObject::new)
                        .filter(object -> ObjectKey.of(object).makesMachines()
                                && object.namespace().equals(namespace))
                        .toList(),
                false,
                tree.isTrue("fromBlueprint"),
                tree.strings("removals"),
                sizes,
                Optional.of(tree.tree("upgrade"))
                        .filter(upgrade -> !upgrade.isEmpty())
                        .map(upgrade -> Upgrade.of(upgrade.string("version"), upgrade.string("rootImage"))
                                .withPoolRootImages(upgrade.stringMap("poolRootImages"))),
                restarts);
    }

    private static Tree toTree(Map<ObjectKey, Instant> restarts) {
        Map<String, String> times = new TreeMap<>();
        restarts.forEach((group, time) -> times.put(group.encode(), Timestamps.format(time)));
        return Tree.from(times);
    }

    private static Tree toTree(Upgrade upgrade) {
        return Tree.of(
                "version", KubernetesVersion.withPrefix(upgrade.kubernetesVersion()),
                "rootImage", upgrade.rootImage(),
                "poolRootImages", Tree.from(new TreeMap<>(upgrade.poolRootImages())));
    }
}
