package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Document;
import java.util.function.Function;

/**
 * One object, and the document that it was read or rendered from.
 *
 * @param places gives the source location of each of the object's fields
 */
public record Item(Document document, Resource resource, Function<String, Problem.Place> places) {
    static Item of(Document document, Resource resource) {
        return new Item(document, resource, field -> new Problem.Place(resource, field, document.lineOf(field)));
    }

    public Problem problem(RuleInfo rule, String field, boolean certain, String message) {
        return new Problem(rule, document, resource, field, places.apply(field), certain, message);
    }

    Tree tree() {
        return Tree.from(resource.toTree());
    }
}
