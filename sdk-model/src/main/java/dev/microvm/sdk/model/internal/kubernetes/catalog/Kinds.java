package dev.microvm.sdk.model.internal.kubernetes.catalog;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;

/** The kinds that have a generated model. */
public final class Kinds {
    private Kinds() {}

    public static Optional<ResourceType<?>> find(String apiVersion, String kind) {
        return Optional.ofNullable(GeneratedKinds.find(apiVersion, kind));
    }

    /** Reads a document as its generated model, or as an {@link Unstructured} if its kind has none. */
    public static Resource read(Tree document) {
        ResourceType<?> type = GeneratedKinds.find(document.string("apiVersion"), document.string("kind"));
        return type == null ? Unstructured.fromTree(document) : type.fromTree(document);
    }
}
