package dev.microvm.sdk.model.internal.kubernetes.schema;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value as the server reads its own Go structs: a wrong type is fatal, fields come out in declared order, and
 * empty ones vanish. See {@link BuiltinShapes} for how a schema describes a struct.
 */
final class StructDecoder {
    private final List<UnknownField> unknown = new ArrayList<>(0);
    private final List<FieldError> malformed = new ArrayList<>(0);

    List<UnknownField> unknownFields() {
        return unknown;
    }

    List<FieldError> malformed() {
        return malformed;
    }

    /** Returns the decoded value, or null if it is null or malformed. */
    @Nullable
    Object value(Schema schema, @Nullable Object value, FieldPath path) {
        if (value == null || schema.type().isEmpty()) {
            return value;
        }
        if (value instanceof TreeList numbers && schema.format().equals("byte")) {
            return bytes(numbers, path);
        }
        String found = ValueValidator.typeOf(value);
        if (!found.equals(schema.type())
                && !(value instanceof Long && schema.type().equals("number"))) {
            return refuse(path, found, "must be of type " + schema.type());
        }
        if (value instanceof Tree object) {
            return schema.isOpenMap() ? entries(schema, object, path) : fields(schema, object, path);
        }
        if (value instanceof TreeList list) {
            List<@Nullable Object> items = new ArrayList<>(list.size());
            for (int i = 0; i < list.size(); i++) {
                items.add(element(schema.items(), list.get(i), path.index(i)));
            }
            return Tree.listOf(items);
        }
        if (value instanceof Long number && schema.format().equals("int32") && number != number.intValue()) {
            return refuse(path, found, "must fit in 32 bits");
        }
        return value instanceof String text ? text(schema.format(), text, path) : value;
    }

    Tree fields(Schema schema, Tree object, FieldPath path) {
        Tree.Builder result = Tree.builder();
        for (String name : schema.propertyNames()) {
            Schema property = requireNonNull(schema.property(name));
            Object given = object.get(name);
            if (given == null && !property.hasDefault()) {
                continue;
            }
            Object decoded = value(
                    property,
                    given == null || isUnset(property, given) ? property.defaultValue() : given,
                    path.child(name));
            if (property.hasDefault() || (decoded != null && (property.isNullable() || !isZero(decoded)))) {
                result.put(name, decoded);
            }
        }
        for (int i = 0; i < object.size(); i++) {
            String key = object.keyAt(i);
            if (schema.property(key) != null) {
                continue;
            }
            if (!schema.preservesUnknownFields()) {
                unknown.add(new UnknownField(path.child(key), schema.propertyNames()));
            } else if (object.valueAt(i) != null) {
                result.put(key, object.valueAt(i));
            }
        }
        return result.build();
    }

    private Tree entries(Schema schema, Tree map, FieldPath path) {
        Tree.Builder result = Tree.builder();
        map.forEach((key, value) -> result.put(key, element(schema.field(key), value, path.child(key))));
        return result.build();
    }

    /** An element of a map or list cannot be absent, so null becomes the empty value of its type. */
    private @Nullable Object element(@Nullable Schema schema, @Nullable Object value, FieldPath path) {
        if (schema == null) {
            return value;
        }
        Object decoded = value(schema, value, path);
        return decoded != null || schema.type().isEmpty()
                ? decoded
                : schema.type().equals("object") ? fields(schema, Tree.EMPTY, path) : "";
    }

    private @Nullable Object text(String format, String text, FieldPath path) {
        switch (format) {
            case "byte" -> {
                Optional<String> bytes = Formats.standardBase64(text);
                return bytes.isPresent() ? bytes.get() : refuse(path, "string", "must be base64");
            }
            case "date-time" -> {
                Optional<Instant> time = Timestamps.parse(text);
                return time.isPresent()
                        ? Timestamps.format(time.get())
                        : refuse(path, "string", "must be an RFC 3339 time");
            }
            case BuiltinShapes.MICRO_TIME -> {
                Optional<Instant> time = Timestamps.parse(text).filter(any -> text.matches(".{19}\\.\\d{6}\\D.*"));
                return time.isPresent()
                        ? Timestamps.formatMicros(time.get())
                        : refuse(path, "string", "must be an RFC 3339 time with six decimals");
            }
            default -> {
                return text;
            }
        }
    }

    /** Go reads bytes from a list of numbers as well as from base64. */
    private @Nullable Object bytes(List<?> numbers, FieldPath path) {
        byte[] bytes = new byte[numbers.size()];
        for (int i = 0; i < bytes.length; i++) {
            if (numbers.get(i) instanceof Long number && number >= 0 && number <= 255) {
                bytes[i] = number.byteValue();
            } else if (numbers.get(i) != null) {
                return refuse(path, "array", "must be of type string");
            }
        }
        return Base64.getEncoder().encodeToString(bytes);
    }

    private @Nullable Object refuse(FieldPath path, String found, String demand) {
        malformed.add(new FieldError(FieldError.Type.TYPE_INVALID, path, found, demand));
        return null;
    }

    /**
     * Tells whether a value counts as unset. Go cannot tell the zero value of a non-pointer field from an absent one,
     * so both get the default.
     */
    private static boolean isUnset(Schema property, Object given) {
        Object fallback = property.defaultValue();
        return fallback != null && !property.isNullable() && fallback.getClass() == given.getClass() && isZero(given);
    }

    private static boolean isZero(Object value) {
        return value.equals("")
                || value.equals(0L)
                || value.equals(false)
                || (value instanceof Tree tree && tree.isEmpty())
                || (value instanceof List<?> list && list.isEmpty());
    }
}
