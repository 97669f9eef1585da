package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;

/** The identity of an object. Two documents with the same key describe the same object. */
public record Key(String group, String kind, String namespace, String name) {
    static final String CORE = "";
    static final String CLUSTER_API = Kind.CLUSTER.group();
    static final String INFRASTRUCTURE = Kind.MICROVM_CLUSTER.group();

    /** Returns the key of another object in the same namespace. */
    Key sibling(String otherGroup, String otherKind, String otherName) {
        return new Key(otherGroup, otherKind, namespace, otherName);
    }

    Key sibling(Kind other, String otherName) {
        return sibling(other.group(), other.kind(), otherName);
    }

    @Override
    public String toString() {
        return kind + " \"" + name + '"';
    }
}
