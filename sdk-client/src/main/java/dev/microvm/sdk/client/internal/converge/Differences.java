package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.model.internal.tree.MergePatch;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;

/** Compares two states of an object in what a write can change. */
final class Differences {
    private static final List<String> BOOKKEEPING = List.of("resourceVersion", "generation", "managedFields");

    private Differences() {}

    /** Returns the paths of the fields that differ. */
    static List<String> between(Tree before, Tree after) {
        Tree patch = MergePatch.between(before, after).without("status");
        for (String field : BOOKKEEPING) {
            patch = patch.without("metadata", field);
        }
        List<String> paths = new ArrayList<>();
        collect(patch.tree("metadata").isEmpty() ? patch.without("metadata") : patch, "", paths);
        return paths;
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
