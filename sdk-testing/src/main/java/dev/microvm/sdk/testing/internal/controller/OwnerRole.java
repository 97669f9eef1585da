package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;

/** Whether an owner also manages what it owns. */
public enum OwnerRole {
    PLAIN,
    CONTROLLER;

    Tree reference(CapiObject owner) {
        Tree reference = Tree.of(
                "apiVersion", owner.tree().string("apiVersion"),
                "kind", owner.kind(),
                "name", owner.name(),
                "uid", owner.uid());
        return this == PLAIN ? reference : reference.with("controller", true).with("blockOwnerDeletion", true);
    }
}
