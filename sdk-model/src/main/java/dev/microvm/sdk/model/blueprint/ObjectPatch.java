package dev.microvm.sdk.model.blueprint;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A JSON merge patch (RFC 7386) for one rendered object: objects merge, null removes a key, and a list replaces the
 * whole list. {@link #toString()} shows none of its content.
 */
public final class ObjectPatch {
    private final String kind;
    private final String name;
    private final Tree changes;

    private ObjectPatch(String kind, String name, Tree changes) {
        this.kind = requireNonNull(kind, "kind");
        this.name = requireNonNull(name, "name");
        this.changes = changes;
    }

    /**
     * Returns a patch for the object of this kind and name. A template is named without its hash, as in {@code
     * lab-general}, and is patched before the hash is taken.
     *
     * @throws IllegalArgumentException if JSON cannot hold one of the changes
     */
    public static ObjectPatch of(String kind, String name, Map<String, ?> changes) {
        return new ObjectPatch(kind, name, Tree.from(changes));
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
                && changes.equals(that.changes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, name, changes);
    }

    @Override
    public String toString() {
        return "ObjectPatch[" + kind + " " + name + "]";
    }
}
