package dev.microvm.sdk.client.cluster;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What a change does to its object. Later releases may add actions. */
public final class ChangeAction {
    /** The object is created. */
    public static final ChangeAction CREATE = new ChangeAction("create");

    /** Some of the object's fields change. */
    public static final ChangeAction UPDATE = new ChangeAction("update");

    /** The object is deleted. If another cluster shares it, this cluster only gives up its ownership. */
    public static final ChangeAction DELETE = new ChangeAction("delete");

    private final String value;

    private ChangeAction(String value) {
        this.value = requireNonNull(value, "value");
    }

    /** Returns the action with this name. */
    public static ChangeAction of(String value) {
        return new ChangeAction(value);
    }

    /** Returns the name, such as {@code create}. */
    public String value() {
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChangeAction that && value.equals(that.value);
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
