package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A schema as ownership sees it: each value is either a leaf or a container of parts that are owned one by one.
 *
 * @param schema null where nothing is declared, so that objects divide by key and lists do not divide
 * @param resource whether the value has Kubernetes' own {@code apiVersion}, {@code kind} and {@code metadata}
 */
record Shape(@Nullable Schema schema, boolean resource) {
    private static final Shape UNDECLARED = new Shape(null, false);

    /** Stands for a value that is not there, which differs from null. */
    static final Object ABSENT = new Object();

    private static Shape of(@Nullable Schema schema) {
        return schema == null ? UNDECLARED : new Shape(schema, schema.isEmbeddedResource());
    }

    /** Returns the shape of the part under a step. */
    Shape at(String step) {
        if (schema == null) {
            return UNDECLARED;
        }
        if (!step.startsWith("f:")) {
            return of(schema.items());
        }
        String name = step.substring(2);
        Schema fixed = resource ? BuiltinShapes.RESOURCE.property(name) : null;
        return of(fixed != null ? fixed : schema.field(name));
    }

    /** Tells whether a step names a declared field, and not an entry of a map or an item of a list. */
    boolean declares(String step) {
        if (schema == null || !step.startsWith("f:")) {
            return false;
        }
        String name = step.substring(2);
        return schema.property(name) != null || (resource && BuiltinShapes.RESOURCE.property(name) != null);
    }

    boolean divides(@Nullable Object value) {
        return value instanceof Tree
                ? schema == null || !schema.isAtomicMap()
                : value instanceof List && schema != null && schema.listType() != Schema.ListType.ATOMIC;
    }

    /** Returns the parts of a value by their steps, in order. A leaf has none. */
    Map<String, @Nullable Object> parts(@Nullable Object value) {
        if (!divides(value)) {
            return Map.of();
        }
        Map<String, @Nullable Object> parts = new LinkedHashMap<>();
        if (value instanceof Tree object) {
            object.forEach((name, part) -> parts.put("f:" + name, part));
        } else if (value instanceof List<?> list) {
            list.forEach(item -> parts.put(stepTo(item), item));
        }
        return parts;
    }

    /** Puts parts together again, as an object or a list like the given one. */
    static Object assemble(@Nullable Object like, Map<String, @Nullable Object> parts) {
        if (like instanceof List) {
            return Tree.listOf(parts.values());
        }
        Tree.Builder object = Tree.builder();
        parts.forEach((step, part) -> object.put(step.substring(2), part));
        return object.build();
    }

    /** Returns the step to an item of this list. */
    String stepTo(@Nullable Object item) {
        if (schema == null || schema.listType() != Schema.ListType.MAP || !(item instanceof Tree object)) {
            return "v:" + Json.toText(item);
        }
        Schema items = schema.items();
        Tree.Builder key = Tree.builder();
        for (String name : new TreeSet<>(schema.listKeys())) {
            Schema field = items == null ? null : items.property(name);
            Object value = object.getOrDefault(name, field == null ? null : field.defaultValue());
            if (value != null) {
                key.put(name, value);
            }
        }
        return "k:" + Json.toText(key.build());
    }

    /** Words a step as messages do: {@code .name}, {@code [name="a"]} or {@code [="a"]}. */
    static String describe(String step) {
        if (step.startsWith("k:")) {
            StringJoiner key = new StringJoiner(",", "[", "]");
            Json.readTree(step.substring(2)).forEach((name, value) -> key.add(name + "=" + GoText.value(value)));
            return key.toString();
        }
        return step.startsWith("v:") ? "[=" + step.substring(2) + "]" : "." + step.substring(2);
    }
}
