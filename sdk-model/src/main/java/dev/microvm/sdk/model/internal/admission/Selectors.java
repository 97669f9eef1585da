package dev.microvm.sdk.model.internal.admission;

import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.meta.FieldError;
import dev.microvm.sdk.model.internal.meta.LabelSelector;
import dev.microvm.sdk.model.internal.tree.Tree;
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

    /** Returns the selector, or adds the reason why it is none. */
    static Optional<LabelSelector> read(Field selector, List<FieldError> errors) {
        try {
            return Optional.of(LabelSelector.fromTree(selector.tree()));
        } catch (IllegalArgumentException e) {
            errors.add(FieldError.invalid(selector.path(), selector.value(), String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }
}
