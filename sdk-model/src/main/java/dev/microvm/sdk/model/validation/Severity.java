package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** How sure a finding is. Later releases of the SDK may add values. */
public final class Severity {
    /** It is certain to fail. */
    public static final Severity ERROR = new Severity("error");

    /** It depends on the hosts or on objects that were not given, or it works but not as it was meant. */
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
