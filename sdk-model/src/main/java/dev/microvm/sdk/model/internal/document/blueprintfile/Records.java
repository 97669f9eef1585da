package dev.microvm.sdk.model.internal.document.blueprintfile;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between trees and records whose components have a {@link Doc}. Reading is strict. */
public final class Records {
    private static final Set<String> CREDENTIALS =
            Set.of("access", "token", "tls", "caCertificate", "clientCertificate", "clientKey");

    private final List<Violation> violations = new ArrayList<>();

    private Records() {}

    /**
     * Reads a record.
     *
     * @throws InvalidException with every field that is unknown, missing or of the wrong type
     */
    public static <R extends Record> R read(Tree document, Class<R> type) {
        Records reader = new Records();
        Object record = reader.record(Field.root(document), type);
        if (!reader.violations.isEmpty()) {
            List<String> lines =
                    reader.violations.stream().map(Violation::toString).toList();
            throw new InvalidException(Summaries.of("The blueprint is invalid", lines), reader.violations);
        }
        return type.cast(record);
    }

    /** Writes a record, leaving out optional fields that are null, or an empty list or map. */
    public static Tree write(Record record) {
        Tree.Builder tree = Tree.builder();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                Object value = plain(component.getAccessor().invoke(record));
                if (component.getAnnotation(Doc.class).required() || value instanceof String) {
                    tree.put(component.getName(), value);
                } else {
                    tree.putUnlessEmpty(component.getName(), value);
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return tree.build();
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(Records::plain).toList();
        }
        return value instanceof Record record ? write(record) : value;
    }

    private Object record(Field field, Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        List<String> names =
                Arrays.stream(components).map(RecordComponent::getName).toList();
        for (String key : field.tree().keySet()) {
            if (!names.contains(key)) {
                refuse(field.child(key), "unknown-field", "unknown field" + hint(key, names));
            }
        }
        Object[] values = Arrays.stream(components)
                .map(component -> component(field.child(component.getName()), component))
                .toArray();
        try {
            return type.getConstructors()[0].newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String hint(String key, List<String> names) {
        if (CREDENTIALS.contains(key)) {
            return "; a blueprint file holds no credentials, so name a Secret in tokenSecret or tlsSecret";
        }
        return Spelling.closest(key, names)
                .map(near -> "; did you mean " + near + "?")
                .orElse("; check the indentation, as the fields here are " + String.join(", ", names));
    }

    private @Nullable Object component(Field field, RecordComponent component) {
        Doc doc = component.getAnnotation(Doc.class);
        if (!field.isPresent()) {
            if (doc.required()) {
                refuse(field, "required-field", "is required; add it");
            }
            return component.getType() == List.class ? List.of() : component.getType() == Map.class ? Map.of() : null;
        }
        if (!doc.constant().isEmpty() && !doc.constant().equals(field.value())) {
            refuse(field, "invalid-value", "must be " + doc.constant() + ", the only one that this SDK reads");
        }
        if (!doc.pattern().isEmpty() && field.value() instanceof String text && !text.matches(doc.pattern())) {
            refuse(field, "invalid-value", "has the wrong form. " + doc.value());
        }
        return value(field, component.getGenericType());
    }

    private @Nullable Object value(Field field, Type type) {
        Object value = field.value();
        if (type instanceof ParameterizedType generic) {
            return generic.getRawType() == List.class ? list(field, generic.getActualTypeArguments()[0]) : map(field);
        }
        Class<?> wanted = (Class<?>) type;
        if (wanted.isInstance(value)) {
            return value;
        }
        if (wanted.isRecord() && value instanceof Tree) {
            return record(field, wanted);
        }
        if (wanted == Integer.class) {
            return value instanceof Long number && number == number.intValue()
                    ? Integer.valueOf(number.intValue())
                    : mismatch(field, "a whole number, without quotes or a unit");
        }
        if (wanted == String.class) {
            return mismatch(field, "text; put it in quotes");
        }
        return mismatch(field, wanted == Boolean.class ? "true or false" : "an object of 'key: value' lines");
    }

    private @Nullable Object list(Field field, Type item) {
        return field.value() instanceof List
                ? field.items().stream().map(each -> value(each, item)).toList()
                : mismatch(field, "a list, with '- ' before each item");
    }

    private Object map(Field field) {
        value(field, Tree.class);
        field.tree().keySet().forEach(key -> value(field.child(key), String.class));
        return field.tree();
    }

    private @Nullable Object mismatch(Field field, String expected) {
        refuse(field, "wrong-type", "must be " + expected);
        return null;
    }

    private void refuse(Field field, String rule, String message) {
        if (violations.size() < Limits.MAX_PROBLEMS) {
            violations.add(Violation.of(field.path().toString(), rule, message));
        }
    }
}
