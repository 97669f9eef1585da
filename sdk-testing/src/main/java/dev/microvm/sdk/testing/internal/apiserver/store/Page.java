package dev.microvm.sdk.testing.internal.apiserver.store;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/**
 * Some objects of one collection as they were at one version.
 *
 * @param lastPath the path of the last object here
 * @param remaining how many objects follow it, whether they match or not
 */
public record Page(List<Tree> objects, long version, String lastPath, long remaining) {}
