package dev.microvm.sdk.model;

import dev.microvm.sdk.model.meta.ObjectMeta;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes object: a generated model, or an {@link Unstructured} for any other kind.
 *
 * <p>A resource keeps all the content that it was given, valid or not, and {@link #toTree()} returns all of it. Use the
 * validator to check it.
 *
 * <p>You may implement this interface for use with {@link ResourceType#withModel}. Methods added later will have
 * default implementations.
 */
public interface Resource {
    /** Returns the group and version, such as {@code cluster.x-k8s.io/v1beta1}. */
    String apiVersion();

    /** Returns the kind, such as {@code Cluster}. */
    String kind();

    /** Returns the metadata, which is empty if the object has none. */
    ObjectMeta metadata();

    /**
     * Returns the whole object as an unmodifiable document of {@code Map}, {@code List}, {@code String}, {@code Long},
     * {@code Double}, {@code Boolean} and null.
     */
    Map<String, @Nullable Object> toTree();

    /** Returns the name, or an empty string if there is none. */
    default String name() {
        return metadata().name().orElse("");
    }

    /** Returns the namespace, or an empty string if there is none. */
    default String namespace() {
        return metadata().namespace().orElse("");
    }

    /** Returns the labels. */
    default Map<String, String> labels() {
        return metadata().labels();
    }

    /** Returns the annotations. */
    default Map<String, String> annotations() {
        return metadata().annotations();
    }
}
