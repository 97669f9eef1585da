package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/**
 * The answer to a list.
 *
 * @param metadata its {@code resourceVersion} and, if there are more pages, how to go on
 */
public record Listing(List<Tree> objects, Tree metadata) {}
