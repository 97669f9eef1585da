package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads label selectors as the webhooks do. */
final class Selectors {
    private Selectors() {}

    static boolean isEmpty(Field selector) {
        return selector.child("matchLabels").tree().isEmpty()
                && selector.child("matchExpressions").items().isEmpty();
    }

    /** Returns the text form that Kubernetes prints, in order of key. */
    static String text(Field selector) {
        List<Map.Entry<String, String>> parts = new ArrayList<>();
        selector.tree().stringMap("matchLabels").forEach((key, value) -> parts.add(Map.entry(key, key + "=" + value)));
        for (Tree expression : selector.tree().trees("matchExpressions")) {
            String key = expression.string("key");
            String values = " (" + String.join(",", new TreeSet<>(expression.strings("values"))) + ")";
            String text = switch (expression.string("operator")) {
                case "In" -> key + " in" + values;
                case "NotIn" -> key + " notin" + values;
                case "DoesNotExist" -> "!" + key;
                default -> key;
            };
            parts.add(Map.entry(key, text));
        }
        return parts.stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .collect(Collectors.joining(","));
    }

    /** Parses the selector. If it is invalid, this adds an error and returns empty. */
    static Optional<LabelSelector> read(Field selector, List<FieldError> errors) {
        try {
            LabelSelector read = LabelSelector.fromTree(selector.tree());
            read.requirements().forEach(Selectors::requireWellFormed);
            return Optional.of(read);
        } catch (IllegalArgumentException e) {
            errors.add(FieldError.invalid(selector.path(), selector.value(), String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private static void requireWellFormed(LabelSelector.Requirement requirement) {
        List<FieldError> errors = new ArrayList<>(0);
        addIfAny(FieldPath.of("key"), requirement.key(), Names.qualifiedName(requirement.key()), errors);
        List<String> values = requirement.values();
        FieldPath path = FieldPath.of("values");
        boolean compares = requirement.operator() == LabelSelector.Operator.IN
                || requirement.operator() == LabelSelector.Operator.NOT_IN;
        if (compares && values.isEmpty()) {
            errors.add(FieldError.invalid(path, null, "for 'in', 'notin' operators, values set can't be empty"));
        } else if (!compares && !values.isEmpty()) {
            errors.add(FieldError.invalid(path, values, "values set must be empty for exists and does not exist"));
        }
        for (int i = 0; i < values.size(); i++) {
            addIfAny(path.index(i).key(requirement.key()), values.get(i), Names.labelValue(values.get(i)), errors);
        }
        if (!errors.isEmpty()) {
            throw new IllegalArgumentException(FieldError.summarize(errors));
        }
    }

    private static void addIfAny(FieldPath path, String value, List<String> problems, List<FieldError> errors) {
        if (!problems.isEmpty()) {
            errors.add(FieldError.invalid(path, value, String.join("; ", problems)));
        }
    }
}
