package dev.microvm.sdk.model.meta;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value that Kubernetes accepts as either an integer, such as 1, or a string, such as {@code 25%}. */
public final class IntOrString {
    private final Object value;

    private IntOrString(Object value) {
        this.value = value;
    }

    /** Returns the value that is written as a number. */
    public static IntOrString of(long number) {
        return new IntOrString(number);
    }

    /** Returns the value that is written as a string. */
    public static IntOrString of(String text) {
        return new IntOrString(requireNonNull(text, "text"));
    }

    /** Returns the number, if this is one. */
    public Optional<Long> number() {
        return value instanceof Long number ? Optional.of(number) : Optional.empty();
    }

    /** Returns the text, if this is one. */
    public Optional<String> text() {
        return value instanceof String text ? Optional.of(text) : Optional.empty();
    }

    /** Returns the {@code Long} or the {@code String}. */
    public Object value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IntOrString that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
