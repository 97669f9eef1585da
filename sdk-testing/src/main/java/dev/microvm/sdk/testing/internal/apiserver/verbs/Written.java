package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;

/** The outcome of a write, and whether it made the object. */
public record Written(Tree object, boolean created) {}
