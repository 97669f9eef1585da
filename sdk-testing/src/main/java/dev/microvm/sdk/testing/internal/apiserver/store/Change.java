package dev.microvm.sdk.testing.internal.apiserver.store;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import org.jspecify.annotations.Nullable;

/**
 * One write.
 *
 * @param before null if it made the object
 * @param after null if it removed the object
 */
public record Change(
        long version,
        Key key,
        @Nullable Tree before,
        @Nullable Tree after) {}
