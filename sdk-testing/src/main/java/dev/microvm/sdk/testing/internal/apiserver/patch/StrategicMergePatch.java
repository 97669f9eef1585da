package dev.microvm.sdk.testing.internal.apiserver.patch;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Strategic merge patches, which merge the keyed lists of built-in kinds where a merge patch would replace them. */
public final class StrategicMergePatch {
    private static final String DIRECTIVE = "$patch";
    private static final String RETAIN = "$retainKeys";
    private static final String ORDER = "$setElementOrder/";
    private static final String DELETE_FROM = "$deleteFromPrimitiveList/";

    private StrategicMergePatch() {}

    public static Tree apply(@Nullable Schema schema, Tree target, Tree patch) {
        if (patch.containsKey(DIRECTIVE)) {
            return switch (patch.string(DIRECTIVE)) {
                case "replace" -> patch.without(DIRECTIVE);
                case "delete" -> Tree.EMPTY;
                default -> throw unknownDirective(patch);
            };
        }
        Map<String, @Nullable Object> result = new LinkedHashMap<>(target);
        if (patch.containsKey(RETAIN)) {
            result.keySet().retainAll(patch.strings(RETAIN));
        }
        patch.forEach((key, value) -> {
            if (key.startsWith(DELETE_FROM)) {
                result.computeIfPresent(
                        key.substring(DELETE_FROM.length()), (name, list) -> minus(list, patch.list(key)));
            } else if (value == null) {
                result.remove(key);
            } else if (!key.equals(RETAIN) && !key.startsWith(ORDER)) {
                result.put(key, merge(schema == null ? null : schema.field(key), result.get(key), value));
            }
        });
        patch.forEach((key, order) -> {
            String name = key.startsWith(ORDER) ? key.substring(ORDER.length()) : "";
            Schema field = schema == null ? null : schema.property(name);
            if (field != null && result.get(name) instanceof List<?> list) {
                result.put(name, arrange(field, list, patch.list(key), target.list(name)));
            }
        });
        return Tree.from(result);
    }

    private static Object minus(@Nullable Object list, List<@Nullable Object> unwanted) {
        return list instanceof List<?> items
                ? items.stream().filter(item -> !unwanted.contains(item)).toList()
                : List.of();
    }

    private static Object merge(@Nullable Schema schema, @Nullable Object current, Object patch) {
        if (patch instanceof Tree object) {
            return apply(schema, current instanceof Tree tree ? tree : Tree.EMPTY, object);
        }
        if (patch instanceof List<?> list && schema != null && schema.listType() != Schema.ListType.ATOMIC) {
            return mergeList(schema, current instanceof List<?> items ? items : List.of(), list);
        }
        return patch;
    }

    private static List<?> mergeList(Schema schema, List<?> current, List<?> patch) {
        Map<@Nullable Object, @Nullable Object> merged = new LinkedHashMap<>();
        current.forEach(item -> merged.put(identity(schema, item), item));
        List<@Nullable Object> changes = new ArrayList<>();
        for (Object item : patch) {
            if (!(item instanceof Tree object && object.containsKey(DIRECTIVE))) {
                changes.add(item);
            } else if (object.string(DIRECTIVE).equals("replace")) {
                merged.clear();
            } else if (object.string(DIRECTIVE).equals("delete")) {
                merged.remove(identity(schema, item));
            } else {
                throw unknownDirective(object);
            }
        }
        for (Object item : changes) {
            Object identity = identity(schema, item);
            if (identity == null && item instanceof Tree) {
                throw Failure.unclassified("map: " + GoText.plain(item) + " does not contain declared merge key: "
                        + schema.listKeys().get(0));
            }
            merged.put(identity, item == null ? null : merge(schema.items(), merged.get(identity), item));
        }
        return arrange(schema, new ArrayList<>(merged.values()), changes, current);
    }

    /** Puts the items that a patch names in its order, and fits the others in where they stood before. */
    private static List<?> arrange(Schema schema, List<?> items, List<?> order, List<?> before) {
        List<@Nullable Object> wanted = identities(schema, order);
        List<@Nullable Object> previous = identities(schema, before);
        List<@Nullable Object> named = new ArrayList<>();
        List<@Nullable Object> others = new ArrayList<>();
        items.forEach(item -> (wanted.contains(identity(schema, item)) ? named : others).add(item));
        named.sort(Comparator.comparingInt(item -> wanted.indexOf(identity(schema, item))));
        List<@Nullable Object> arranged = new ArrayList<>();
        while (!named.isEmpty() && !others.isEmpty()) {
            int other = previous.indexOf(identity(schema, others.get(0)));
            boolean otherFirst = other >= 0 && other < previous.indexOf(identity(schema, named.get(0)));
            arranged.add((otherFirst ? others : named).remove(0));
        }
        arranged.addAll(named);
        arranged.addAll(others);
        return arranged;
    }

    private static List<@Nullable Object> identities(Schema schema, List<?> items) {
        List<@Nullable Object> identities = new ArrayList<>();
        items.forEach(item -> identities.add(identity(schema, item)));
        return identities;
    }

    private static @Nullable Object identity(Schema schema, @Nullable Object item) {
        return item instanceof Tree object && !schema.listKeys().isEmpty()
                ? object.get(schema.listKeys().get(0))
                : item;
    }

    private static Failure unknownDirective(Tree patch) {
        return Failure.unclassified("unknown patch type: " + patch.get(DIRECTIVE) + " in map: " + GoText.plain(patch));
    }
}
