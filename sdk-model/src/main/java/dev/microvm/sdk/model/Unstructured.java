package dev.microvm.sdk.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.meta.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An object of any kind, held as a document.
 *
 * <p>{@link #toString()} names the object and shows none of its content, since it may be a Secret.
 */
public final class Unstructured implements Resource {
    private final Tree tree;

    /** The metadata, parsed on first use. A race is harmless: it only parses the metadata twice. */
    private @Nullable ObjectMeta metadata;

    private Unstructured(Tree tree) {
        this.tree = tree;
    }

    /** Returns an object that has only its type and name. */
    public static Unstructured of(ResourceType<?> type, String name) {
        return new Unstructured(Tree.of("apiVersion", type.apiVersion(), "kind", type.kind())).withName(name);
    }

    /**
     * Returns an object that holds a copy of a document.
     *
     * @throws IllegalArgumentException if the document has a value that JSON cannot hold
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Unstructured fromTree(Map<String, ?> document) {
        return new Unstructured(Tree.from(document));
    }

    @Override
    public String apiVersion() {
        return tree.string("apiVersion");
    }

    @Override
    public String kind() {
        return tree.string("kind");
    }

    @Override
    public ObjectMeta metadata() {
        ObjectMeta read = metadata;
        if (read == null) {
            read = ObjectMeta.fromTree(tree.tree("metadata"));
            metadata = read;
        }
        return read;
    }

    @Override
    public String name() {
        return tree.string("metadata", "name");
    }

    @Override
    public String namespace() {
        return tree.string("metadata", "namespace");
    }

    @Override
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return tree;
    }

    /** Returns the value at a path of keys, such as {@code get("spec", "replicas")}. */
    public Optional<Object> get(String... path) {
        return Optional.ofNullable(tree.at(path));
    }

    /**
     * Returns a copy with a value at a path of keys, creating any missing parent objects.
     *
     * @throws IllegalArgumentException if the path is empty or JSON cannot hold the value
     */
    public Unstructured with(List<String> path, @Nullable Object value) {
        return new Unstructured(tree.withAt(value, keys(path)));
    }

    /**
     * Returns a copy with a top-level field, such as {@code data}, set.
     *
     * @throws IllegalArgumentException if JSON cannot hold the value
     */
    public Unstructured with(String field, @Nullable Object value) {
        return with(List.of(field), value);
    }

    /**
     * Returns a copy without the value at a path of keys.
     *
     * @throws IllegalArgumentException if the path is empty
     */
    public Unstructured without(String... path) {
        return new Unstructured(tree.without(keys(List.of(path))));
    }

    /** Returns a copy with other metadata. */
    public Unstructured withMetadata(ObjectMeta metadata) {
        return with("metadata", metadata.toTree());
    }

    /** Returns a copy with another name. */
    public Unstructured withName(String name) {
        return with(List.of("metadata", "name"), requireNonNull(name, "name"));
    }

    /** Returns a copy in another namespace. */
    public Unstructured withNamespace(String namespace) {
        return with(List.of("metadata", "namespace"), requireNonNull(namespace, "namespace"));
    }

    /** Returns a copy with one label added or changed. */
    public Unstructured withLabel(String key, String value) {
        return with(List.of("metadata", "labels", key), requireNonNull(value, "value"));
    }

    /** Returns a copy with one annotation added or changed. */
    public Unstructured withAnnotation(String key, String value) {
        return with(List.of("metadata", "annotations", key), requireNonNull(value, "value"));
    }

    private static String[] keys(List<String> path) {
        if (path.isEmpty()) {
            throw new IllegalArgumentException("A path needs at least one key");
        }
        return path.toArray(String[]::new);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Unstructured that && tree.equals(that.tree);
    }

    @Override
    public int hashCode() {
        return tree.hashCode();
    }

    @Override
    public String toString() {
        return kind() + " " + (namespace().isEmpty() ? "" : namespace() + "/") + name();
    }
}
