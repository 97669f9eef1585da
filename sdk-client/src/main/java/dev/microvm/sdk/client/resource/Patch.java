package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to part of an object. {@link #toString()} shows none of its content, which may be secret. */
public final class Patch {
    private final Object document;

    private Patch(Object document) {
        this.document = document;
    }

    /**
     * Returns a JSON merge patch (RFC 7386): objects merge, null removes a key, and a list replaces the whole list.
     *
     * @throws IllegalArgumentException if JSON cannot hold one of the values
     */
    public static Patch merge(Map<String, ?> changes) {
        return new Patch(Tree.from(changes));
    }

    /** Returns the merge patch that turns one state of an object into another. It touches only what differs. */
    public static Patch between(Resource before, Resource after) {
        return merge(MergePatch.between(Tree.from(before.toTree()), Tree.from(after.toTree())));
    }

    /**
     * Returns a JSON patch (RFC 6902), from operations such as {@code Map.of("op", "remove", "path", "/spec/paused")}.
     *
     * @throws IllegalArgumentException if JSON cannot hold one of the values
     */
    public static Patch json(List<? extends Map<String, ?>> operations) {
        return new Patch(Tree.listOf(operations));
    }

    /**
     * Returns the text that {@code kubectl patch} takes: an object for a merge patch, and an array for a JSON patch.
     */
    public String toJson() {
        return Json.toText(document);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Patch that && document.equals(that.document);
    }

    @Override
    public int hashCode() {
        return document.hashCode();
    }

    @Override
    public String toString() {
        return document instanceof List ? "Patch[json]" : "Patch[merge]";
    }
}
