package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the server said of a dry run. Only it knows the defaults, and who owns which field.
 *
 * @param before the stored object that the dry run met
 * @param after what the write would store
 * @param removesOthersFields whether that takes a patch beside the apply, since another manager owns fields that go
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
        // With the map itself in a patch, removing its last entry would remove the notes too.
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
