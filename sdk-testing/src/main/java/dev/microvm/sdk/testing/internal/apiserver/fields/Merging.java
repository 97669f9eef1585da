package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operations of server-side apply on values: what one mentions, merging two, and removing what was given up. */
final class Merging {
    private Merging() {}

    /** Returns the paths that a configuration asks to own. */
    static FieldSet mentioned(Shape shape, @Nullable Object value) {
        return mentioned(shape, value, false);
    }

    private static FieldSet mentioned(Shape shape, @Nullable Object value, boolean member) {
        FieldSet.Builder set = new FieldSet.Builder();
        shape.parts(value)
                .forEach((step, part) -> set.put(
                        step, mentioned(shape.at(step), part, !shape.declares(step) || Tree.EMPTY.equals(part))));
        return set.build(member || !shape.divides(value));
    }

    /** Lays a configuration over a live value. */
    static @Nullable Object merge(Shape shape, @Nullable Object live, @Nullable Object config) {
        Map<String, @Nullable Object> liveParts = shape.parts(live);
        if (config == Shape.ABSENT || (config == null && !liveParts.isEmpty())) {
            return live;
        }
        if (liveParts.isEmpty() || !shape.divides(config) || (live instanceof List) != (config instanceof List)) {
            return config;
        }
        Map<String, @Nullable Object> configParts = shape.parts(config);
        Map<String, @Nullable Object> merged = new LinkedHashMap<>();
        for (String step : order(liveParts.keySet(), configParts.keySet())) {
            merged.put(
                    step,
                    merge(
                            shape.at(step),
                            liveParts.getOrDefault(step, Shape.ABSENT),
                            configParts.getOrDefault(step, Shape.ABSENT)));
        }
        return Shape.assemble(config, merged);
    }

    /** The configuration's items come in its order, and the others keep their places among them. */
    private static Set<String> order(Set<String> live, Set<String> config) {
        Set<String> order = new LinkedHashSet<>();
        Iterator<String> wanted = config.iterator();
        Deque<String> shared = new ArrayDeque<>(config);
        shared.retainAll(live);
        for (String step : live) {
            if (!config.contains(step)) {
                order.add(step);
            } else if (step.equals(shared.peek())) {
                shared.remove();
                while (!order.contains(step)) {
                    order.add(wanted.next());
                }
            }
        }
        wanted.forEachRemaining(order::add);
        return order;
    }

    /**
     * Removes what a manager has stopped mentioning, unless someone owns it.
     *
     * @param previous what the manager owned before
     * @param owned what all managers own now, this one included
     */
    static Tree prune(Shape shape, Tree merged, FieldSet previous, FieldSet owned) {
        if (previous.isEmpty()) {
            return merged;
        }
        FieldSet releases = withParents(shape, previous, false);
        FieldSet present = present(shape, merged);
        FieldSet kept = present(shape, remove(shape, merged, releases)).union(withParents(shape, owned, false));
        FieldSet gone = present.minus(present(shape, remove(shape, merged, present.minus(kept))));
        return remove(shape, merged, gone.intersection(releases)) instanceof Tree pruned ? pruned : Tree.EMPTY;
    }

    private static FieldSet present(Shape shape, @Nullable Object value) {
        return withParents(shape, mentioned(shape, value), false);
    }

    /** Adds the declared fields that lead to members, so that a struct goes when its last field does. */
    private static FieldSet withParents(Shape shape, FieldSet set, boolean member) {
        FieldSet.Builder result = new FieldSet.Builder();
        for (String step : set.steps()) {
            result.put(step, withParents(shape.at(step), set.child(step), shape.declares(step)));
        }
        return result.build(member || set.isMember());
    }

    /** A container that loses its last part becomes null, as on the real server. */
    private static @Nullable Object remove(Shape shape, @Nullable Object value, FieldSet unwanted) {
        if (unwanted.isEmpty() || !shape.divides(value)) {
            return value;
        }
        Map<String, @Nullable Object> kept = new LinkedHashMap<>();
        shape.parts(value).forEach((step, part) -> {
            if (!unwanted.child(step).isMember()) {
                kept.put(step, remove(shape.at(step), part, unwanted.child(step)));
            }
        });
        return kept.isEmpty() ? null : Shape.assemble(value, kept);
    }
}
