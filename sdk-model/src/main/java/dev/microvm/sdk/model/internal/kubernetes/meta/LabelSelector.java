package dev.microvm.sdk.model.internal.kubernetes.meta;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A condition on labels, such as {@code tier in (gold,iron),!spare}. All of its requirements must hold. */
public record LabelSelector(List<Requirement> requirements) {
    /** How a requirement compares. Equality is {@code IN} with one value. */
    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GREATER_THAN,
        LESS_THAN
    }

    /** A condition on one label. */
    public record Requirement(String key, Operator operator, List<String> values) {
        boolean matches(@Nullable Object label) {
            return switch (operator) {
                case IN -> label != null && values.contains(label);
                case NOT_IN -> label == null || !values.contains(label);
                case EXISTS -> label != null;
                case DOES_NOT_EXIST -> label == null;
                case GREATER_THAN -> compare(label) > 0;
                case LESS_THAN -> compare(label) < 0;
            };
        }

        private int compare(@Nullable Object label) {
            try {
                return Long.compare(Long.parseLong(String.valueOf(label)), Long.parseLong(values.get(0)));
            } catch (NumberFormatException e) {
                return 0;
            }
        }
    }

    /**
     * Reads the text form. Empty text selects everything.
     *
     * @throws IllegalArgumentException with the API server's message, if the text is malformed
     */
    public static LabelSelector parse(String text) {
        return new LabelSelector(text.isEmpty() ? List.of() : new LabelSelectorParser(text).requirements());
    }

    /**
     * Reads the form that objects hold, with {@code matchLabels} and {@code matchExpressions}. Keys and values are
     * taken as they are.
     *
     * @throws IllegalArgumentException if an operator is unknown
     */
    public static LabelSelector fromTree(Tree selector) {
        List<Requirement> requirements = new ArrayList<>();
        selector.stringMap("matchLabels")
                .forEach((key, value) -> requirements.add(new Requirement(key, Operator.IN, List.of(value))));
        for (Tree expression : selector.trees("matchExpressions")) {
            requirements.add(new Requirement(
                    expression.string("key"), operator(expression.string("operator")), expression.strings("values")));
        }
        return new LabelSelector(List.copyOf(requirements));
    }

    private static Operator operator(String name) {
        return switch (name) {
            case "In" -> Operator.IN;
            case "NotIn" -> Operator.NOT_IN;
            case "Exists" -> Operator.EXISTS;
            case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
            default ->
                throw new IllegalArgumentException(GoText.quote(name) + " is not a valid label selector operator");
        };
    }

    public boolean isEmpty() {
        return requirements.isEmpty();
    }

    /** Matches as Cluster API's controllers do, for which an empty selector selects nothing. */
    public boolean selects(Map<String, ?> labels) {
        return !isEmpty() && matches(labels);
    }

    public boolean matches(Map<String, ?> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels.get(requirement.key()))) {
                return false;
            }
        }
        return true;
    }
}
