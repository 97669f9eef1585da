package dev.microvm.sdk.client.resource;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What becomes of the objects that a deleted object owns. */
public final class Propagation {
    /** The owner is deleted at once, and the garbage collector deletes its dependents afterwards. */
    public static final Propagation BACKGROUND = new Propagation("Background");

    /** The owner remains until its dependents have been deleted. */
    public static final Propagation FOREGROUND = new Propagation("Foreground");

    /** The dependents remain, without an owner. */
    public static final Propagation ORPHAN = new Propagation("Orphan");

    private final String value;

    private Propagation(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the policy with this name. */
    public static Propagation of(String value) {
        return new Propagation(value);
    }

    /** Returns the name that the API server knows. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Propagation that && value.equals(that.value);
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
