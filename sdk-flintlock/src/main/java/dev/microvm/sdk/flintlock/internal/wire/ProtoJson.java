package dev.microvm.sdk.flintlock.internal.wire;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills a message from its JSON form. Protobuf's own parser stops at the first mistake, does not say where it is,
 * quotes values that may be secret, and refuses the one-item arrays that grpcurl accepts and upstream's examples
 * contain.
 */
public final class ProtoJson {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]{1,18}");

    private final List<Violation> violations = new ArrayList<>();

    private ProtoJson() {}

    /**
     * Sets the fields that can be read, and returns violations for the others. Timestamps are ignored, as they are by
     * hosts.
     */
    public static List<Violation> merge(Tree json, String path, Message.Builder message) {
        ProtoJson reader = new ProtoJson();
        reader.readFields(json, path, message);
        return List.copyOf(reader.violations);
    }

    private void readFields(Tree json, String path, Message.Builder message) {
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        Set<FieldDescriptor> seen = new HashSet<>();
        json.forEach((name, value) -> {
            String at = path.isEmpty() ? name : path + "." + name;
            FieldDescriptor field = fields.stream()
                    .filter(candidate -> name.equals(candidate.getName()) || name.equals(candidate.getJsonName()))
                    .findFirst()
                    .orElse(null);
            if (field == null) {
                refuse(
                        at,
                        "unknown-field",
                        "is not a field; the fields here are "
                                + fields.stream().map(FieldDescriptor::getName).collect(Collectors.joining(", ")));
            } else if (!seen.add(field)) {
                refuse(
                        at,
                        "duplicate-field",
                        "is given twice, as " + field.getName() + " and as " + field.getJsonName());
            } else if (value != null && !isTime(field)) {
                readField(field, value, at, message);
            }
        });
    }

    private static boolean isTime(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                && field.getMessageType().getFullName().equals("google.protobuf.Timestamp");
    }

    private void readField(FieldDescriptor field, Object value, String at, Message.Builder message) {
        if (field.isMapField()) {
            readMap(field, value, at, message);
        } else if (field.isRepeated()) {
            List<?> items = value instanceof List<?> list ? list : List.of(value);
            for (int i = 0; i < items.size(); i++) {
                read(field, items.get(i), at + "[" + i + "]", message)
                        .ifPresent(item -> message.addRepeatedField(field, item));
            }
        } else {
            Object single = value instanceof List<?> list && list.size() == 1 ? list.get(0) : value;
            read(field, single, at, message).ifPresent(item -> message.setField(field, item));
        }
    }

    private void readMap(FieldDescriptor field, Object value, String at, Message.Builder message) {
        if (!(value instanceof Tree entries)) {
            refuse(at, "wrong-type", "must be an object of names and strings");
            return;
        }
        FieldDescriptor keyField = field.getMessageType().findFieldByName("key");
        FieldDescriptor valueField = field.getMessageType().findFieldByName("value");
        entries.forEach((key, text) -> read(valueField, text, at + "." + key, message)
                .ifPresent(item -> message.addRepeatedField(
                        field,
                        message.newBuilderForField(field)
                                .setField(keyField, key)
                                .setField(valueField, item)
                                .build())));
    }

    private Optional<Object> read(FieldDescriptor field, @Nullable Object value, String at, Message.Builder parent) {
        return switch (field.getJavaType()) {
            case STRING -> value instanceof String ? Optional.of(value) : wrongType(at, "a string in quotes");
            case BOOLEAN -> value instanceof Boolean ? Optional.of(value) : wrongType(at, "true or false");
            case INT ->
                integer(value).map(Object.class::cast).or(() -> wrongType(at, "a whole number that fits in 32 bits"));
            case ENUM -> constant(field, value, at);
            case MESSAGE -> {
                if (!(value instanceof Tree tree)) {
                    yield wrongType(at, "one object");
                }
                Message.Builder nested = parent.newBuilderForField(field);
                readFields(tree, at, nested);
                yield Optional.of(nested.build());
            }
            default -> throw new IllegalArgumentException("No reader for the type of " + field.getFullName());
        };
    }

    /** Protobuf's JSON form allows a number to be quoted, and to have a fraction of zero. */
    private static Optional<Integer> integer(@Nullable Object value) {
        Object number =
                value instanceof String text && WHOLE_NUMBER.matcher(text).matches() ? Long.valueOf(text) : value;
        return number instanceof Number n && n.doubleValue() == n.intValue()
                ? Optional.of(n.intValue())
                : Optional.empty();
    }

    private Optional<Object> constant(FieldDescriptor field, @Nullable Object value, String at) {
        List<EnumValueDescriptor> constants = field.getEnumType().getValues();
        for (EnumValueDescriptor constant : constants) {
            if ((value instanceof String name && name.equalsIgnoreCase(constant.getName()))
                    || integer(value).equals(Optional.of(constant.getNumber()))) {
                return Optional.of(constant);
            }
        }
        return wrongType(
                at,
                constants.stream()
                        .map(constant -> constant.getName() + " (" + constant.getNumber() + ")")
                        .collect(Collectors.joining(" or ")));
    }

    private Optional<Object> wrongType(String at, String expected) {
        refuse(at, "wrong-type", "must be " + expected);
        return Optional.empty();
    }

    private void refuse(String at, String code, String message) {
        if (violations.size() < Limits.MAX_PROBLEMS) {
            violations.add(Violation.of(at, code, message));
        }
    }
}
