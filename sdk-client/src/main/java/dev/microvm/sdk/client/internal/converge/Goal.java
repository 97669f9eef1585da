package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a cluster should come to be.
 *
 * @param objects gives the wanted objects, each with its namespace, for the cluster as it is now
 * @param patches whether an object that exists is given whole, as read and then changed, and only the change is sent;
 *     otherwise it holds just the fields to apply
 * @param prunes which of an earlier apply's objects go if they are not among these; if none do, none are looked for
 */
public record Goal(
        Function<ClusterSnapshot, List<Tree>> objects,
        boolean patches,
        Optional<Predicate<Tree>> prunes,
        List<String> warnings) {
    /** Returns the part of this goal that concerns some objects, and so cannot undo a later change to the rest. */
    Goal only(List<Change> changes) {
        // An upgrade copies the templates that are in use at each step, and those may have changed since the last.
        Predicate<Tree> wanted =
                object -> (patches && Stage.is(Kind.MICROVM_TEMPLATE, object)) || isAmong(changes, object);
        List<Change> removals = changes.stream()
                .filter(change -> change.action().equals(ChangeAction.DELETE))
                .toList();
        return new Goal(
                objects.andThen(all -> all.stream().filter(wanted).toList()),
                patches,
                removals.isEmpty() ? Optional.empty() : Optional.of(object -> isAmong(removals, object)),
                List.of());
    }

    private static boolean isAmong(List<Change> changes, Tree object) {
        return changes.stream()
                .anyMatch(change -> change.kind().equals(object.string("kind"))
                        && change.name().equals(object.string("metadata", "name")));
    }
}
