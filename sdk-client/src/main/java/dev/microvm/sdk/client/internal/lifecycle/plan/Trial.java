package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The result of a dry run. Only the server knows the defaults, and who owns which field.
 *
 * @param before the stored object at the time of the dry run
 * @param after what the write would store
 * @param removesOthersFields whether the write needs a patch as well as the apply, because it removes fields that
 *     another manager owns
 */
public record Trial(Optional<CapiObject> before, CapiObject after, boolean removesOthersFields) {
    private static final List<String> SERVER_FIELDS = List.of("resourceVersion", "generation", "managedFields");

    /** Returns the merge patch that makes the change, and touches neither the status nor the SDK's notes. */
    public Tree patch() {
        return MergePatch.between(comparable(before.orElseThrow()), comparable(after));
    }

    /** Returns the paths of the fields that change. */
    public List<String> fields() {
        List<String> paths = new ArrayList<>();
        collect(patch(), "", paths);
        return paths;
    }

    private static Tree comparable(CapiObject object) {
        Tree tree = Notes.strip(object.tree()).without("status");
        for (String field : SERVER_FIELDS) {
            tree = tree.without("metadata", field);
        }
        // Always include the map. Otherwise a patch that removes its last entry would remove the whole map, and the
        // notes with it.
        return tree.withAt(tree.tree("metadata", "annotations"), "metadata", "annotations");
    }

    private static void collect(Tree patch, String prefix, List<String> paths) {
        patch.forEach((key, value) -> {
            if (value instanceof Tree child && !child.isEmpty()) {
                collect(child, prefix + key + ".", paths);
            } else {
                paths.add(prefix + key);
            }
        });
    }
}
