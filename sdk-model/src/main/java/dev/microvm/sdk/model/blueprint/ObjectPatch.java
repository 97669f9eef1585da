package dev.microvm.sdk.model.blueprint;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A JSON merge patch (RFC 7386) for one rendered object: objects merge, null removes a key, and a list replaces the
 * whole list. {@link #toString()} shows none of its content.
 */
public final class ObjectPatch {
    private final String kind;
    private final String name;
    private final Tree changes;
    private final @Nullable ClusterApiVersion clusterApi;

    private ObjectPatch(String kind, String name, Tree changes, @Nullable ClusterApiVersion clusterApi) {
        this.clusterApi = clusterApi;
        this.kind = requireNonNull(kind, "kind");
        this.name = requireNonNull(name, "name");
        this.changes = changes;
    }

    /**
     * Returns a patch for the object of this kind and name. A template is named without its hash, as in {@code
     * lab-general}, and is patched before the hash is computed.
     *
     * @throws IllegalArgumentException if JSON cannot hold one of the changes
     */
    public static ObjectPatch of(String kind, String name, Map<String, ?> changes) {
        return new ObjectPatch(kind, name, Tree.from(changes), null);
    }

    /** Returns a copy that is applied only when the blueprint is rendered for this version of Cluster API. */
    public ObjectPatch withClusterApi(ClusterApiVersion version) {
        return new ObjectPatch(kind, name, changes, requireNonNull(version, "version"));
    }

    /** Returns the version of Cluster API that this patch is limited to, or empty if it applies to all versions. */
    public Optional<ClusterApiVersion> clusterApi() {
        return Optional.ofNullable(clusterApi);
    }

    boolean isFor(ClusterApiVersion version) {
        return clusterApi == null || clusterApi.equals(version);
    }

    /** Returns the kind of the object, such as {@code KubeadmControlPlane}. */
    public String kind() {
        return kind;
    }

    /** Returns the name of the object. */
    public String name() {
        return name;
    }

    /** Returns the patch as an unmodifiable document. */
    public Map<String, @Nullable Object> changes() {
        return changes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectPatch that
                && kind.equals(that.kind)
                && name.equals(that.name)
                && changes.equals(that.changes)
                && Objects.equals(clusterApi, that.clusterApi);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, name, changes, clusterApi);
    }

    @Override
    public String toString() {
        return "ObjectPatch[" + kind + " " + name + "]";
    }
}
