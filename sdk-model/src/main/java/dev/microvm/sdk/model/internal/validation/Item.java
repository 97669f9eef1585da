package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Document;
import java.util.function.ToIntFunction;

/**
 * One object, and the document that it was read or rendered from.
 *
 * @param lines gives the line of each of the object's fields
 */
public record Item(Document document, Resource resource, ToIntFunction<String> lines) {
    public Problem problem(RuleInfo rule, String field, boolean certain, String message) {
        return new Problem(rule, document, resource, lines.applyAsInt(field), field, certain, message);
    }

    Tree tree() {
        return Tree.from(resource.toTree());
    }
}
