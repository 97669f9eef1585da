package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** Damages documents at random, in the ways that people and generators do. */
final class Mutations {
    private static final List<Object> VALUES = Arrays.asList(
            null,
            "",
            "text",
            "UPPER case",
            "tap",
            "a".repeat(64),
            "a".repeat(254),
            "a/b/c",
            "YQ==",
            "2026-01-01T00:00:00Z",
            0L,
            1L,
            -1L,
            1023L,
            1024L,
            70_000L,
            1L << 31,
            1.5,
            true,
            Tree.EMPTY,
            Tree.of("name", "x"),
            Tree.of("a b", 1),
            List.of(),
            List.of("text"),
            List.of(1L),
            List.of(Tree.EMPTY));

    private Mutations() {}

    /** Returns a copy with one change anywhere but in {@code apiVersion} and {@code kind}. */
    static Tree apply(Tree document, Random random) {
        List<Field> fields = new ArrayList<>();
        collect(Field.root(document.without("apiVersion").without("kind")), fields);
        Field field = fields.get(random.nextInt(fields.size()));
        Object value = VALUES.get(random.nextInt(VALUES.size()));
        if (field.value() instanceof Tree object && (field.path().isRoot() || random.nextBoolean())) {
            Tree whole = field.path().isRoot() ? document : object;
            return replace(document, field, change(whole, List.copyOf(object.keySet()), value, random));
        }
        if (field.value() instanceof List<?> items && !items.isEmpty() && random.nextBoolean()) {
            return replace(
                    document,
                    field,
                    Stream.concat(items.stream(), items.stream().limit(1)).toList());
        }
        return replace(document, field, value);
    }

    private static Tree change(Tree object, List<String> keys, Object value, Random random) {
        if (keys.isEmpty()) {
            return object.with("extra", value);
        }
        String key = keys.get(random.nextInt(keys.size()));
        return switch (random.nextInt(4)) {
            case 0 -> object.without(key);
            case 1 -> object.without(key).with(key.toUpperCase(Locale.ROOT), object.get(key));
            case 2 -> object.with(key, null);
            default -> object.with("extra", value);
        };
    }

    private static Tree replace(Tree document, Field field, Object value) {
        return (Tree) Lab.set(document, field.path().steps(), Tree.freeze(value));
    }

    private static void collect(Field field, List<Field> fields) {
        fields.add(field);
        field.tree().keySet().forEach(key -> collect(field.child(key), fields));
        field.items().forEach(item -> collect(item, fields));
    }
}
