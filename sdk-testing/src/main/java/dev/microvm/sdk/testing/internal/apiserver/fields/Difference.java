package dev.microvm.sdk.testing.internal.apiserver.fields;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How two values differ.
 *
 * @param changed the paths that were added or got another value
 * @param removed the paths that are gone
 */
record Difference(FieldSet changed, FieldSet removed) {
    private static final Difference NONE = new Difference(FieldSet.NONE, FieldSet.NONE);
    private static final Difference LEAF_CHANGED = new Difference(FieldSet.SELF, FieldSet.NONE);
    private static final Difference LEAF_REMOVED = new Difference(FieldSet.NONE, FieldSet.SELF);

    /** Compares two values, of which one may be {@link Shape#ABSENT}. */
    static Difference between(Shape shape, @Nullable Object before, @Nullable Object after) {
        if (Objects.equals(before, after)) {
            return NONE;
        }
        Map<String, @Nullable Object> oldParts = shape.parts(before);
        Map<String, @Nullable Object> newParts = shape.parts(after);
        if (oldParts.isEmpty() && newParts.isEmpty()) {
            return after == Shape.ABSENT ? LEAF_REMOVED : LEAF_CHANGED;
        }
        FieldSet.Builder changed = new FieldSet.Builder();
        FieldSet.Builder removed = new FieldSet.Builder();
        Set<String> steps = new HashSet<>(newParts.keySet());
        steps.addAll(oldParts.keySet());
        for (String step : steps) {
            Difference part = between(
                    shape.at(step),
                    oldParts.getOrDefault(step, Shape.ABSENT),
                    newParts.getOrDefault(step, Shape.ABSENT));
            changed.put(step, part.changed);
            removed.put(step, part.removed);
        }
        boolean replaced = isLeaf(shape, before) || isLeaf(shape, after);
        return new Difference(
                changed.build(after != Shape.ABSENT && (before == Shape.ABSENT || replaced)),
                removed.build(after == Shape.ABSENT));
    }

    private static boolean isLeaf(Shape shape, @Nullable Object value) {
        return value != null && value != Shape.ABSENT && !shape.divides(value);
    }

    Difference within(Predicate<String> topLevelField) {
        return new Difference(changed.within(topLevelField), removed.within(topLevelField));
    }
}
