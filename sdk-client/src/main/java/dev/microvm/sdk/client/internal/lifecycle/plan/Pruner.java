package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of a cluster's objects to prune, and how. */
public final class Pruner {
    private Pruner() {}

    /** Returns the objects that an earlier apply wrote and that the goal neither includes nor refers to. */
    static List<CapiObject> unwanted(ClusterState state, Goal goal, List<Desired> objects) {
        Set<ObjectKey> kept = objects.stream().map(Desired::key).collect(Collectors.toCollection(HashSet::new));
        state.placeholder().map(ObjectKey::of).ifPresent(kept::add);
        // A template in the goal may have been swapped for an equal stored one, but its references still count.
        List<CapiObject> wanted = Stream.concat(
                        goal.objects().stream(), objects.stream().map(Desired::object))
                .toList();
        Stream<CapiObject> candidates = goal.whole()
                ? state.marked().stream()
                : state.snapshot().pools().stream()
                        .map(Group::owner)
                        .filter(pool -> goal.removals().contains(pool.name()));
        // Templates of any kind are kept, because old machines still refer to a replaced template.
        return candidates
                .filter(object -> state.ownership().owns(object) && !object.isDeleting())
                .filter(object ->
                        !kept.contains(ObjectKey.of(object)) && !object.kind().endsWith("Template"))
                .filter(object -> !ObjectKey.of(object).isControlPlane())
                .filter(object -> !isNamedBy(wanted, ObjectKey.of(object)))
                .toList();
    }

    /** Tells whether one of the objects refers to this one. A Secret or a ConfigMap is often named without its kind. */
    public static boolean isNamedBy(List<CapiObject> objects, ObjectKey key) {
        return objects.stream().anyMatch(object -> mentions(object.tree().get("spec"), key));
    }

    private static boolean mentions(@Nullable Object value, ObjectKey key) {
        if (value instanceof Tree tree) {
            return (tree.string("kind").equals(key.kind())
                            && tree.string("name").equals(key.name()))
                    || tree.values().stream().anyMatch(child -> mentions(child, key));
        }
        return value instanceof List<?> items
                ? items.stream().anyMatch(item -> mentions(item, key))
                : key.name().equals(value) && (key.is(Kind.SECRET) || key.is(Kind.CONFIG_MAP));
    }

    /**
     * Returns the write that deletes an object or, if another cluster also has or needs it, leaves it to that one.
     *
     * @param neighbours the MicrovmClusters of the cluster's namespace
     */
    public static Write remove(CapiObject stored, Ownership ownership, List<CapiObject> neighbours) {
        CapiObject unmarked = ownership.unmark(stored);
        Optional<String> heir = nextOwnerOf(stored, ownership, neighbours);
        if (heir.isPresent()) {
            CapiObject unclaimed = new CapiObject(unmarked.tree().without("metadata", "labels", Keys.CLUSTER_NAME));
            Ownership next = new Ownership(ownership.namespace(), heir.get());
            return Write.removal(Write.Verb.UPDATE, stored, next.mark(unclaimed, Optional.of(stored)));
        }
        return ownership.isShared(stored) ? Write.removal(Write.Verb.UPDATE, stored, unmarked) : Write.delete(stored);
    }

    /** Returns another cluster that reaches its hosts with this Secret, and could delete no microVM without it. */
    private static Optional<String> nextOwnerOf(CapiObject object, Ownership ownership, List<CapiObject> neighbours) {
        if (!ObjectKey.of(object).is(Kind.SECRET) || !object.namespace().equals(ownership.namespace())) {
            return Optional.empty();
        }
        return neighbours.stream()
                .filter(other -> !ownership.owns(other))
                .map(MicrovmClusterView::new)
                .filter(other -> List.of(other.tlsSecret(), other.tokenSecret()).contains(object.name()))
                .map(MicrovmClusterView::object)
                .map(other -> other.clusterName().isEmpty() ? other.name() : other.clusterName())
                .filter(name -> !name.equals(ownership.name()))
                .findFirst();
    }
}
