package dev.microvm.sdk.testing.internal.apiserver.admission;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A write as a webhook sees it.
 *
 * @param verb {@code create}, {@code update} or {@code delete}; a patch is one of the first two
 * @param object the whole resource, even for a subresource; for a delete, what is stored
 * @param warnings takes warnings for the client
 */
public record Review(
        String verb,
        Kind kind,
        String subresource,
        Tree object,
        @Nullable Tree old,
        boolean dryRun,
        Set<String> warnings) {
    Review with(Tree changed) {
        return new Review(verb, kind, subresource, changed, old, dryRun, warnings);
    }
}
