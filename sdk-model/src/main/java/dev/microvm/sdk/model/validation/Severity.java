package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Whether a finding is an error or a warning. Later releases of the SDK may add values. */
public final class Severity {
    /** The object is certain to fail. */
    public static final Severity ERROR = new Severity("error");

    /** The outcome depends on the hosts or on objects that were not given, or the object works but not as intended. */
    public static final Severity WARNING = new Severity("warning");

    private final String value;

    private Severity(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the severity with this name. */
    public static Severity of(String value) {
        return new Severity(value);
    }

    /** Returns the name in lower case. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Severity that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value;
    }
}
