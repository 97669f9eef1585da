package dev.microvm.sdk.testing.internal.apiserver.wire;

import dev.microvm.sdk.model.internal.document.tree.Tree;

/** A kind or a plural with its API group. It prints as {@code leases.coordination.k8s.io}. */
public record GroupName(String group, String name) {
    @Override
    public String toString() {
        return group.isEmpty() ? name : name + "." + group;
    }

    /** Returns the {@code details} of a Status about one object of this kind. */
    public Tree details(String objectName) {
        return Tree.builder()
                .putUnlessEmpty("name", objectName)
                .putUnlessEmpty("group", group)
                .putUnlessEmpty("kind", name)
                .build();
    }
}
