package dev.microvm.sdk.testing.internal.apiserver.models;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks an object beside its shape, which names the Go type of each part. */
final class Shapes {
    /** The keyword under which a shape has the name of its type. */
    static final String TYPE = "title";

    static final String QUANTITY = "Quantity";

    /** Sees a value of a named type before its parts, and returns it or what replaces it. */
    interface Visitor {
        Object visit(String type, Object value, FieldPath path);
    }

    private Shapes() {}

    static Object walk(Tree shape, Object value, FieldPath path, Visitor visitor) {
        Object seen = shape.containsKey(TYPE) ? visitor.visit(shape.string(TYPE), value, path) : value;
        if (seen instanceof Tree object) {
            Tree.Builder parts = Tree.builder();
            object.forEach((name, part) -> {
                Tree own = shape.containsKey("properties")
                        ? shape.tree("properties", name)
                        : shape.tree("additionalProperties");
                parts.put(name, part == null || own.isEmpty() ? part : walk(own, part, path.child(name), visitor));
            });
            return parts.build();
        }
        if (seen instanceof List<?> list) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Object item : list) {
                items.add(item == null ? null : walk(shape.tree("items"), item, path.index(items.size()), visitor));
            }
            return Tree.listOf(items);
        }
        return seen;
    }
}
