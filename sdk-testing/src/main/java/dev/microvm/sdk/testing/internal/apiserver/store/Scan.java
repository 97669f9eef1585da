package dev.microvm.sdk.testing.internal.apiserver.store;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.function.Predicate;

/**
 * What to list.
 *
 * @param prefix what every path starts with
 * @param after the path to go on from, or nothing
 * @param limit the most objects to return, or 0 for all
 */
public record Scan(String shelf, String prefix, String after, long limit, Predicate<Tree> filter) {
    /** Scans one namespace, or the whole collection if the namespace is empty. */
    public static Scan of(String shelf, String namespace) {
        return new Scan(shelf, namespace.isEmpty() ? "" : namespace + "/", "", 0, object -> true);
    }
}
