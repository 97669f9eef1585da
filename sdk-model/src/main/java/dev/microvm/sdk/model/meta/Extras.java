package dev.microvm.sdk.model.meta;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fields for which a model has no typed accessor, kept so that reading, editing and writing an object loses nothing.
 *
 * <p>An object's {@code extras()} holds its unknown fields, nulls, values of the wrong type, and lists or maps that
 * were written out although empty. Setting the typed field of the same name overrides the entry here. A subtree that
 * the schema leaves open is an {@code Extras} as a whole. {@link #toString()} shows only names, since a value may be
 * secret.
 */
public final class Extras {
    private static final Extras EMPTY = new Extras(Tree.EMPTY);

    private final Tree fields;

    private Extras(Tree fields) {
        this.fields = fields;
    }

    /** Returns the value with no fields. */
    public static Extras empty() {
        return EMPTY;
    }

    /**
     * Returns a value that holds a copy of these fields.
     *
     * @throws IllegalArgumentException if one of them has a value that JSON cannot hold
     */
    public static Extras fromTree(Map<String, ?> fields) {
        return fields.isEmpty() ? EMPTY : new Extras(Tree.from(fields));
    }

    /** Returns the fields as an unmodifiable document. */
    public Map<String, @Nullable Object> toTree() {
        return fields;
    }

    /**
     * Returns a copy with one field set.
     *
     * @throws IllegalArgumentException if JSON cannot hold the value
     */
    public Extras with(String name, @Nullable Object value) {
        return new Extras(fields.with(name, value));
    }

    /** Returns a copy without one field. */
    public Extras without(String name) {
        return fromTree(fields.without(name));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Extras that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.keySet().toString();
    }
}
