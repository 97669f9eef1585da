package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;

/** The resource that a request is about. Parts that the request does not have are empty. */
public record Target(Kind kind, String namespace, String name, String subresource) {
    public static Target of(Kind kind, Key key) {
        return new Target(kind, key.namespace(), key.name(), "");
    }

    public static Target of(Kind kind, Tree object) {
        return new Target(kind, object.string("metadata", "namespace"), object.string("metadata", "name"), "");
    }

    public Target at(String otherSubresource) {
        return new Target(kind, namespace, name, otherSubresource);
    }

    public Key key() {
        return Key.of(kind.shelf(), namespace, name);
    }

    public GroupName resource() {
        return kind.names().resource();
    }

    Failure notFound() {
        return Failure.notFound(resource(), name);
    }

    /** Tells whether a write here is recorded as owning what it sets in a top-level field, even if that is ignored. */
    boolean canOwn(String field) {
        return writesStatus() ? !field.equals("spec") : canWrite(field);
    }

    /** Tells whether a write here can change a top-level field. */
    boolean canWrite(String field) {
        if (writesStatus()) {
            return field.equals("status") || (field.equals("metadata") && !kind.has(Kind.Trait.CUSTOM));
        }
        return !(field.equals("status") && kind.has(Kind.Trait.STATUS));
    }

    private boolean writesStatus() {
        return subresource.equals("status") || subresource.equals("approval");
    }
}
