package dev.microvm.sdk.testing.internal.capi;

import static java.util.stream.Collectors.joining;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Merges conditions of the newer form into one, with a message that is laid out as Cluster API lays it out. */
final class ConditionSummaries {
    /** How many names, and how many different messages, a message shows. */
    private static final int SHOWN = 3;

    private static final ConditionValue NOT_REPORTED =
            ConditionValue.unknown("NotYetReported", "Condition not yet reported");

    private ConditionSummaries() {}

    /** Returns the conditions of one object by type, in the order given. One that is missing is unknown. */
    static Map<String, ConditionValue> parts(CapiObject object, String... types) {
        Map<String, ConditionValue> parts = new LinkedHashMap<>();
        for (String type : types) {
            parts.put(type, ConditionValue.of(object, type).orElse(NOT_REPORTED));
        }
        return parts;
    }

    /** Sums up the parts of one object. The reason is {@code word}, as in Ready, NotReady or ReadyUnknown. */
    static ConditionValue of(String word, Map<String, ConditionValue> parts) {
        return merged(word, parts.values())
                .withMessage(parts.entrySet().stream()
                        .filter(part -> !part.getValue().message().isEmpty())
                        .map(part -> item(part.getKey(), part.getValue().message()))
                        .collect(joining("\n")));
    }

    /** Returns whether a condition holds on all of some objects, or is true for the reason {@code ifNone}. */
    static ConditionValue all(List<CapiObject> objects, String type, String ifNone) {
        if (objects.isEmpty()) {
            return ConditionValue.isTrue(ifNone);
        }
        List<CapiObject> others =
                objects.stream().filter(object -> !object.holds(type)).toList();
        return merged(type, others.stream().map(object -> read(object, type)).toList())
                .withMessage(list(others, object -> read(object, type).message()));
    }

    /** Returns whether a condition such as {@code ScalingUp} holds on any of some objects. */
    static ConditionValue any(List<CapiObject> objects, String type) {
        List<CapiObject> others =
                objects.stream().filter(object -> !read(object, type).fails()).toList();
        String message = list(others, object -> read(object, type).message());
        boolean holds = others.stream().anyMatch(object -> object.holds(type));
        return holds || others.isEmpty()
                ? ConditionValue.whether(holds, type).withMessage(message)
                : ConditionValue.unknown(type + "Unknown", message);
    }

    /** Lists what each object says. Objects that say the same share an item, and the largest groups come first. */
    static String list(List<CapiObject> objects, Function<CapiObject, String> message) {
        Map<List<String>, List<CapiObject>> byMessage = new LinkedHashMap<>();
        for (CapiObject object : objects) {
            byMessage
                    .computeIfAbsent(List.of(object.kind(), message.apply(object)), unused -> new ArrayList<>())
                    .add(object);
        }
        List<List<CapiObject>> groups = new ArrayList<>(byMessage.values());
        groups.sort(Comparator.comparingInt(group -> -group.size()));
        List<String> items = new ArrayList<>();
        int left = objects.size();
        for (List<CapiObject> group : groups) {
            CapiObject first = group.get(0);
            if (items.size() == SHOWN) {
                items.add("And " + count(left, first.kind()) + " with other issues");
                break;
            }
            items.add(item(first.kind() + (group.size() == 1 ? " " : "s ") + names(group), message.apply(first)));
            left -= group.size();
        }
        return String.join("\n", items);
    }

    static String names(List<CapiObject> objects) {
        return objects.stream().limit(SHOWN).map(CapiObject::name).collect(joining(", "))
                + (objects.size() > SHOWN ? ", ... (" + (objects.size() - SHOWN) + " more)" : "");
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static ConditionValue read(CapiObject object, String type) {
        return ConditionValue.of(object, type)
                .orElseGet(() -> NOT_REPORTED.withMessage("Condition " + type + " not yet reported"));
    }

    private static ConditionValue merged(String word, Collection<ConditionValue> parts) {
        boolean holds = parts.stream().allMatch(ConditionValue::holds);
        return holds || parts.stream().anyMatch(ConditionValue::fails)
                ? ConditionValue.whether(holds, word)
                : ConditionValue.unknown(word + "Unknown", "");
    }

    private static String item(String label, String message) {
        if (message.startsWith("* ")) {
            return "* " + label + ":\n  " + message.replace("\n", "\n  ");
        }
        return "* " + label + (message.contains("\n") ? ":\n  * " + message.replace("\n", "\n    ") : ": " + message);
    }
}
