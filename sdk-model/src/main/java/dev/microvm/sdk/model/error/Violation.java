package dev.microvm.sdk.model.error;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thing that is wrong with one field. */
public final class Violation implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The path of the field. */
    private final String field;

    /** The stable name of the kind of mistake. */
    private final String code;

    /** The description of the mistake. */
    private final String message;

    private Violation(String field, String code, String message) {
        this.field = requireNonNull(field, "field");
        this.code = requireNonNull(code, "code");
        this.message = requireNonNull(message, "message");
    }

    /** Returns a violation with these parts. */
    public static Violation of(String field, String code, String message) {
        return new Violation(field, code, message);
    }

    /** Returns a path such as {@code spec.volumes[0].id}, or an empty string if no one field is at fault. */
    public String field() {
        return field;
    }

    /** Returns the API server's cause, such as {@code FieldValueRequired}, or the id of the SDK's own rule. */
    public String code() {
        return code;
    }

    /** Returns what is wrong, for a person to read. */
    public String message() {
        return message;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Violation that
                && field.equals(that.field)
                && code.equals(that.code)
                && message.equals(that.message);
    }

    @Override
    public int hashCode() {
        return Objects.hash(field, code, message);
    }

    @Override
    public String toString() {
        return field.isEmpty() ? message : field + ": " + message;
    }
}
