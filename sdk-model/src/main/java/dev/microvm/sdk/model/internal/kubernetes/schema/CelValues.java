package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Exposes tree values to CEL with the types and field names that Kubernetes gives them. */
final class CelValues {
    private static final Set<String> RESERVED = Set.of(
            "true",
            "false",
            "null",
            "in",
            "as",
            "break",
            "const",
            "continue",
            "else",
            "for",
            "function",
            "if",
            "import",
            "let",
            "loop",
            "package",
            "namespace",
            "return",
            "var",
            "void",
            "while");

    private CelValues() {}

    static Object of(@Nullable Schema schema, @Nullable Object value) {
        if (value instanceof Tree object) {
            return object(schema, object);
        }
        if (value instanceof List<?> list) {
            List<Object> items = new ArrayList<>(list.size());
            list.forEach(item -> items.add(of(schema == null ? null : schema.items(), item)));

            return items;
        }
        if (schema != null && value instanceof Number number) {
            if (schema.type().equals("number")) {
                return number.doubleValue();
            }
            return schema.type().equals("integer") ? (Object) number.longValue() : number;
        }
        if (schema != null && value instanceof String text) {
            return text(schema.format(), text);
        }
        return value == null ? NullValue.NULL_VALUE : value;
    }

    private static Map<String, Object> object(@Nullable Schema schema, Tree object) {
        Map<String, Object> fields = new LinkedHashMap<>();
        object.forEach((key, value) -> {
            if (schema == null || schema.property(key) == null) {
                fields.put(key, of(schema == null ? null : schema.field(key), value));
            } else if (value != null) {
                Object converted = of(schema.property(key), value);
                fields.put(
                        key.replace("__", "__underscores__")
                                .replace(".", "__dot__")
                                .replace("-", "__dash__")
                                .replace("/", "__slash__"),
                        converted);
                if (RESERVED.contains(key)) {
                    fields.put("__" + key + "__", converted);
                }
            }
        });
        return fields;
    }

    private static Object text(String format, String text) {
        Optional<?> typed = switch (format) {
            case "duration" -> Formats.duration(text);
            case "date-time" -> Timestamps.parse(text.toUpperCase(Locale.ROOT));
            case "date" -> Timestamps.parse(text + "T00:00:00Z");
            case "byte" ->
                Optional.of(text)
                        .filter(Formats::isBase64)
                        .map(valid -> CelByteString.of(Base64.getDecoder().decode(valid)));
            default -> Optional.empty();
        };
        return typed.isPresent() ? typed.get() : text;
    }

    /**
     * Returns an old value with its sets and map lists in the order of the new one's. Kubernetes' {@code ==} ignores
     * their order, and CEL's own does not.
     */
    static @Nullable Object alignedWith(@Nullable Schema schema, @Nullable Object old, @Nullable Object value) {
        if (schema != null && old instanceof Tree before && value instanceof Tree after) {
            Tree.Builder aligned = Tree.builder();
            before.forEach((key, part) -> aligned.put(key, alignedWith(schema.field(key), part, after.get(key))));
            return aligned.build();
        }
        boolean unordered = schema != null && schema.listType() != Schema.ListType.ATOMIC;
        boolean same = unordered
                && old instanceof List<?> before
                && value instanceof List<?> after
                && new HashSet<>(before).equals(new HashSet<>(after));
        return same ? value : old;
    }
}
