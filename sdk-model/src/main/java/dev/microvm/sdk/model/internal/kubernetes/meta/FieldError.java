package dev.microvm.sdk.model.internal.kubernetes.meta;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One reason why the API server refuses an object.
 *
 * @param path where the fault is
 * @param value the offending value, or whatever the server shows in its place
 * @param detail what follows the value in the message; may be empty
 * @param placed false for the few errors that the server reports without their path
 */
public record FieldError(
        Type type, FieldPath path, @Nullable Object value, String detail, boolean placed) {
    /** The kinds of error, each with its reason in a Status and the words that open its message. */
    public enum Type {
        REQUIRED("FieldValueRequired", "Required value", false),
        INVALID("FieldValueInvalid", "Invalid value", true),
        TYPE_INVALID("FieldValueTypeInvalid", "Invalid value", true),
        NOT_SUPPORTED("FieldValueNotSupported", "Unsupported value", true),
        DUPLICATE("FieldValueDuplicate", "Duplicate value", true),
        FORBIDDEN("FieldValueForbidden", "Forbidden", false),
        TOO_LONG("FieldValueTooLong", "Too long", false),
        TOO_MANY("FieldValueTooMany", "Too many", true);

        private final String reason;
        private final String opening;
        private final boolean showsValue;

        Type(String reason, String opening, boolean showsValue) {
            this.reason = reason;
            this.opening = opening;
            this.showsValue = showsValue;
        }

        public String reason() {
            return reason;
        }
    }

    public FieldError(Type type, FieldPath path, @Nullable Object value, String detail) {
        this(type, path, value, detail, true);
    }

    public static FieldError required(FieldPath path, String detail) {
        return new FieldError(Type.REQUIRED, path, null, detail);
    }

    public static FieldError invalid(FieldPath path, @Nullable Object value, String detail) {
        return new FieldError(Type.INVALID, path, value, detail);
    }

    /** Returns one error for each of the problems that a rule of {@link Names} found. */
    public static List<FieldError> invalid(FieldPath path, @Nullable Object value, List<String> problems) {
        if (problems.isEmpty()) {
            return List.of();
        }
        List<FieldError> errors = new ArrayList<>(problems.size());
        for (String problem : problems) {
            errors.add(invalid(path, value, problem));
        }
        return errors;
    }

    public static FieldError immutable(FieldPath path, @Nullable Object value) {
        return invalid(path, value, "field is immutable");
    }

    public static FieldError notSupported(FieldPath path, @Nullable Object value, List<String> supported) {
        String choices = supported.stream().map(GoText::quote).collect(Collectors.joining(", "));
        return new FieldError(Type.NOT_SUPPORTED, path, value, "supported values: " + choices);
    }

    public static FieldError duplicate(FieldPath path, @Nullable Object value) {
        return new FieldError(Type.DUPLICATE, path, value, "");
    }

    public static FieldError forbidden(FieldPath path, String detail) {
        return new FieldError(Type.FORBIDDEN, path, null, detail);
    }

    public static FieldError tooLong(FieldPath path, long limit) {
        return new FieldError(Type.TOO_LONG, path, null, "may not be more than " + Summaries.count(limit, "byte"));
    }

    public static FieldError tooMany(FieldPath path, long actual, long limit) {
        return new FieldError(Type.TOO_MANY, path, actual, "must have at most " + Summaries.count(limit, "item"));
    }

    /** Joins errors as the server does in a message: repeats dropped, and several in brackets. */
    public static String summarize(List<FieldError> errors) {
        List<String> lines =
                errors.stream().map(FieldError::toString).distinct().toList();
        return lines.size() == 1 ? lines.get(0) : "[" + String.join(", ", lines) + "]";
    }

    /** Returns the field as a Status names it. */
    public String field() {
        return placed && !path.isRoot() ? path.toString() : "<nil>";
    }

    /** Returns the message without the field, as in {@code Invalid value: 0: must be greater than 0}. */
    public String message() {
        return type.opening
                + (type.showsValue ? ": " + GoText.value(value) : "")
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    @Override
    public String toString() {
        return field() + ": " + message();
    }
}
