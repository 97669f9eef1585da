package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Server-side apply as it is when another manager owns every field too: it sets fields and removes none. Whatever
 * leaves an object is therefore the planner's doing.
 */
final class Applies {
    /** The one list here that merges by key. */
    static final String[] ARGUMENTS = {"spec", "kubeadmConfigSpec", "clusterConfiguration", "apiServer", "extraArgs"};

    private Applies() {}

    static Map<ObjectKey, Trial> dryRuns(List<Desired> objects, ClusterState state, Goal goal) {
        Map<ObjectKey, Trial> trials = new HashMap<>();
        for (Desired desired : objects) {
            CapiObject applied = new CapiObject(merged(desired.live(), desired.object()));
            CapiObject after = AppliedFields.withoutDropped(applied, desired, state.ownership(), goal);
            trials.put(desired.key(), new Trial(desired.live(), after, !after.equals(applied)));
        }
        return trials;
    }

    /** Returns the object after a write, with the record of which fields were applied. */
    static Tree stored(Write write) {
        Tree entry = Tree.of(
                "manager", write.manager(),
                "operation", "Apply",
                "fieldsV1", fieldsOf(write.object().tree()));
        return MergePatch.apply(merged(write.before(), write.object()), write.patch())
                .withAt(List.of(entry), "metadata", "managedFields");
    }

    private static Tree merged(Optional<CapiObject> stored, CapiObject given) {
        Tree before = stored.map(CapiObject::tree).orElse(Tree.EMPTY);
        Tree after = MergePatch.apply(before, given.tree());
        List<Tree> arguments = Stream.concat(before.trees(ARGUMENTS).stream(), after.trees(ARGUMENTS).stream())
                .distinct()
                .toList();
        return arguments.isEmpty() ? after : after.withAt(arguments, ARGUMENTS);
    }

    private static Tree fieldsOf(Tree object) {
        Tree.Builder fields = Tree.builder();
        object.forEach((key, value) -> {
            Tree.Builder items = Tree.builder();
            if (key.equals("extraArgs")) {
                object.trees(key).forEach(item -> items.put("k:" + Json.toText(item), Tree.EMPTY));
            }
            fields.put("f:" + key, value instanceof Tree map ? fieldsOf(map) : items.build());
        });
        return fields.build();
    }
}
