package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of paths into an object, held in the form that {@code fieldsV1} has. Each key is one step ({@code f:name},
 * {@code k:{"name":"a"}} or {@code v:"a"}). A node is a member if it has no steps, or has the key {@code "."}.
 *
 * @param node null for the empty set
 */
record FieldSet(@Nullable Tree node) {
    static final FieldSet NONE = new FieldSet(null);

    /** The set that holds only the place where it is attached. */
    static final FieldSet SELF = new FieldSet(Tree.EMPTY);

    private static final String MEMBER = ".";

    /** Reads the {@code fieldsV1} of an entry. */
    static FieldSet read(Tree fieldsV1) {
        return fieldsV1.isEmpty() ? NONE : new FieldSet(fieldsV1);
    }

    boolean isEmpty() {
        return node == null;
    }

    boolean isMember() {
        return node != null && (node.isEmpty() || node.containsKey(MEMBER));
    }

    FieldSet child(String step) {
        return node != null && node.get(step) instanceof Tree child ? new FieldSet(child) : NONE;
    }

    List<String> steps() {
        List<String> steps = new ArrayList<>();
        for (int i = 0; node != null && i < node.size(); i++) {
            if (!node.keyAt(i).equals(MEMBER)) {
                steps.add(node.keyAt(i));
            }
        }
        return steps;
    }

    FieldSet union(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Builder result = new Builder();
        for (String step : steps()) {
            result.put(step, child(step).union(other.child(step)));
        }
        for (String step : other.steps()) {
            if (child(step).isEmpty()) {
                result.put(step, other.child(step));
            }
        }
        return result.build(isMember() || other.isMember());
    }

    FieldSet minus(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return this;
        }
        Builder result = new Builder();
        for (String step : steps()) {
            result.put(step, child(step).minus(other.child(step)));
        }
        return result.build(isMember() && !other.isMember());
    }

    FieldSet intersection(FieldSet other) {
        if (isEmpty() || other.isEmpty()) {
            return NONE;
        }
        Builder result = new Builder();
        for (String step : steps()) {
            result.put(step, child(step).intersection(other.child(step)));
        }
        return result.build(isMember() && other.isMember());
    }

    /** Keeps the paths that start with a field that passes a test. */
    FieldSet within(Predicate<String> topLevelField) {
        Builder result = new Builder();
        for (String step : steps()) {
            result.put(step, topLevelField.test(step.substring(2)) ? child(step) : NONE);
        }
        return result.build(false);
    }

    /** Lists the members as conflicts name them, such as {@code .spec.ports[name="a"].number}. */
    List<String> describe() {
        List<String> paths = new ArrayList<>();
        steps().stream().filter(step -> child(step).isMember()).forEach(step -> paths.add(Shape.describe(step)));
        steps().forEach(step -> child(step).describe().forEach(rest -> paths.add(Shape.describe(step) + rest)));
        return paths;
    }

    /** Collects the sets under each step of one node. */
    static final class Builder {
        private final Map<String, Tree> children = new TreeMap<>();

        void put(String step, FieldSet child) {
            if (child.node != null) {
                children.put(step, child.node);
            }
        }

        FieldSet build(boolean member) {
            if (children.isEmpty()) {
                return member ? SELF : NONE;
            }
            Tree.Builder node = member ? Tree.builder().put(MEMBER, Tree.EMPTY) : Tree.builder();
            return new FieldSet(node.putAll(children).build());
        }
    }
}
