package dev.microvm.sdk.model.internal.document.tree;

import java.util.Objects;

/** JSON merge patches, as RFC 7386 defines them. */
public final class MergePatch {
    private MergePatch() {}

    /** Applies a patch: objects merge, null removes a key, and anything else replaces the value. */
    public static Tree apply(Tree target, Tree patch) {
        Tree.Builder result = Tree.builder();
        target.forEach((key, value) -> {
            if (!patch.containsKey(key) || patch.get(key) != null) {
                result.put(key, value);
            }
        });
        patch.forEach((key, value) -> {
            if (value != null) {
                result.put(key, value instanceof Tree child ? apply(target.tree(key), child) : value);
            }
        });
        return result.build();
    }

    /** Returns the smallest patch that turns one tree into the other. It is empty if they are equal. */
    public static Tree between(Tree before, Tree after) {
        Tree.Builder patch = Tree.builder();
        before.forEach((key, value) -> {
            if (!after.containsKey(key)) {
                patch.put(key, null);
            }
        });
        after.forEach((key, value) -> {
            Object old = before.get(key);
            if (!Objects.equals(old, value)) {
                patch.put(key, old instanceof Tree from && value instanceof Tree to ? between(from, to) : value);
            }
        });
        return patch.build();
    }
}
