package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prunes and defaults one custom resource. Parts that need no change are not copied. */
public final class CustomDecoder {
    private static final Object DROPPED = new Object();

    /** What to do besides pruning. */
    enum Mode {
        /** Apply defaults and drop nulls. */
        REQUEST,
        /** Apply defaults, but leave nulls for validation to find. */
        APPLY,
        /** Drop nulls. */
        CONVERSION
    }

    private final Mode mode;
    private final List<UnknownField> unknown = new ArrayList<>(0);
    private final StructDecoder structs = new StructDecoder();

    private CustomDecoder(Mode mode) {
        this.mode = mode;
    }

    static Decoded decode(Schema root, Tree object, Mode mode) {
        CustomDecoder decoder = new CustomDecoder(mode);
        return decoder.result(decoder.fields(root, object, FieldPath.ROOT, root.preservesUnknownFields()));
    }

    /** Tells whether pruning would leave a value, which may sit anywhere in a document, as it is. */
    public static boolean isPruned(Schema schema, @Nullable Object value) {
        CustomDecoder decoder = new CustomDecoder(Mode.CONVERSION);
        decoder.value(schema, value, FieldPath.of("default"), false);
        return decoder.unknown.isEmpty();
    }

    /**
     * Builds the result with the fields in the server's order: the object's own metadata first, then the rest by name,
     * then embedded metadata.
     */
    private Decoded result(Tree object) {
        if (unknown.size() > 1) {
            unknown.sort(Comparator.comparing(field -> field.path().toString()));
        }
        int front = 0;
        for (UnknownField field : structs.unknownFields()) {
            unknown.add(field.path().steps().get(0).equals("metadata") ? front++ : unknown.size(), field);
        }
        return new Decoded(object, unknown, structs.malformed());
    }

    private @Nullable Object value(@Nullable Schema schema, @Nullable Object value, FieldPath path, boolean keep) {
        boolean preserve = keep || (schema != null && schema.preservesUnknownFields());
        if (value instanceof Tree object && schema != null) {
            return fields(schema, object, path, preserve);
        }
        if (value instanceof Tree object && !preserve) {
            object.forEach((key, ignored) -> unknown.add(new UnknownField(path.child(key), Set.of())));
            return Tree.EMPTY;
        }
        return value instanceof TreeList list
                ? items(schema == null ? null : schema.items(), list, path, preserve)
                : value;
    }

    @SuppressWarnings("ReferenceEquality")
    private List<?> items(@Nullable Schema schema, List<?> list, FieldPath path, boolean preserve) {
        List<@Nullable Object> changed = null;
        for (int i = 0; i < list.size(); i++) {
            Object item = list.get(i);
            boolean unset = item == null && schema != null && !schema.isNullable();
            Object decoded =
                    value(schema, unset && schema != null ? schema.defaultValue() : item, path.index(i), preserve);
            if (decoded != item) {
                changed = changed == null ? new ArrayList<>(list) : changed;
                changed.set(i, decoded);
            }
        }
        return changed == null ? list : Tree.listOf(changed);
    }

    @SuppressWarnings("ReferenceEquality")
    private Tree fields(Schema schema, Tree object, FieldPath path, boolean preserve) {
        Tree.Builder changed = null;
        for (int i = 0; i < object.size(); i++) {
            Object decoded = field(schema, object.keyAt(i), object.valueAt(i), path, preserve);
            if (changed == null && decoded != object.valueAt(i)) {
                changed = Tree.builder();
                for (int kept = 0; kept < i; kept++) {
                    changed.put(object.keyAt(kept), object.valueAt(kept));
                }
            }
            if (changed != null && decoded != DROPPED) {
                changed.put(object.keyAt(i), decoded);
            }
        }
        for (String name : schema.defaultedProperties()) {
            Schema property = schema.property(name);
            if (property != null && mode != Mode.CONVERSION && !object.containsKey(name)) {
                changed = changed == null ? object.toBuilder() : changed;
                changed.put(name, value(property, property.defaultValue(), path.child(name), false));
            }
        }
        return changed == null ? object : changed.build();
    }

    private @Nullable Object field(
            Schema parent, String key, @Nullable Object value, FieldPath path, boolean preserve) {
        if (path.isRoot() || parent.isEmbeddedResource()) {
            Schema fixed = BuiltinShapes.RESOURCE.property(key);
            if (fixed != null) {
                Object decoded = structs.value(fixed, value, path.child(key));
                return decoded == null ? DROPPED : decoded;
            }
        }
        Schema schema = parent.field(key);
        if (schema == null && !parent.isOpenMap()) {
            if (!preserve) {
                unknown.add(new UnknownField(path.child(key), parent.propertyNames()));
            }
            return preserve ? value : DROPPED;
        }
        if (value == null && schema != null && !schema.isNullable()) {
            if (schema.defaultValue() == null) {
                return mode == Mode.APPLY ? null : DROPPED;
            }
            return value(schema, schema.defaultValue(), path.child(key), false);
        }
        return value instanceof Tree || value instanceof TreeList
                ? value(schema, value, path.child(key), false)
                : value;
    }
}
