package dev.microvm.sdk.model.internal.document.path;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value in a document together with its path, for rules that must say where they looked. Like {@link Tree}, it is
 * lenient: a missing or wrongly typed value reads as empty.
 */
public record Field(@Nullable Object value, FieldPath path) {
    public static Field root(Tree document) {
        return new Field(document, FieldPath.ROOT);
    }

    /** Steps down a path of keys with dots between them. */
    public Field at(String keys) {
        Field current = this;
        for (String key : keys.split("\\.", -1)) {
            current = current.child(key);
        }
        return current;
    }

    /** Steps down one key, which may hold dots. */
    public Field child(String key) {
        return new Field(tree().get(key), path.child(key));
    }

    public List<Field> items() {
        List<Field> items = new ArrayList<>();
        if (value instanceof List<?> list) {
            list.forEach(item -> items.add(new Field(item, path.index(items.size()))));
        }
        return items;
    }

    public boolean isPresent() {
        return value != null;
    }

    public String string() {
        return value instanceof String text ? text : "";
    }

    public long integerOr(long absent) {
        return value instanceof Long number ? number : absent;
    }

    public Tree tree() {
        return value instanceof Tree tree ? tree : Tree.EMPTY;
    }

    /** Returns a copy of a document with this field set. The path must not lead through a list. */
    public Tree setIn(Tree document, @Nullable Object newValue) {
        return document.withAt(
                newValue, path.steps().stream().map(String.class::cast).toArray(String[]::new));
    }
}
