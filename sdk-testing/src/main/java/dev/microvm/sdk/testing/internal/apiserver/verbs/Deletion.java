package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;

/**
 * The options of a delete.
 *
 * @param policy {@code Foreground}, {@code Background} or {@code Orphan}; if empty, the object's finalizers decide
 * @param preconditions may hold a {@code uid} and a {@code resourceVersion}
 */
public record Deletion(String policy, Tree preconditions) {
    /** Deletes only this very object, and not a later one of the same name. */
    public static Deletion of(Tree object, String policy) {
        return new Deletion(policy, Tree.of("uid", object.string("metadata", "uid")));
    }
}
