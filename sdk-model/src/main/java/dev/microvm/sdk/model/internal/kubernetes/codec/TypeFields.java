package dev.microvm.sdk.model.internal.kubernetes.codec;

import dev.microvm.sdk.model.internal.document.tree.Tree;

/** Handles the two fields that give an object's type. */
public final class TypeFields {
    private TypeFields() {}

    /**
     * Returns the document with its apiVersion and kind filled in, as the items of a list of built-in objects lack them.
     *
     * @throws IllegalArgumentException if it has a different apiVersion or kind
     */
    public static Tree complete(Tree document, String apiVersion, String kind) {
        if (apiVersion.equals(document.get("apiVersion")) && kind.equals(document.get("kind"))) {
            return document;
        }
        Tree whole = Tree.of("apiVersion", apiVersion, "kind", kind).toBuilder()
                .putAll(document)
                .build();
        if (!apiVersion.equals(whole.get("apiVersion")) || !kind.equals(whole.get("kind"))) {
            throw new IllegalArgumentException("Expected kind " + kind + " of " + apiVersion + ", but the document is "
                    + whole.get("kind") + " of " + whole.get("apiVersion"));
        }
        return whole;
    }
}
