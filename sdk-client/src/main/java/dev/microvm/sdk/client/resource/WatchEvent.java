package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object being added, modified or deleted. An object that starts to match a handle's selectors is reported as
 * added, and one that stops matching is reported as deleted.
 *
 * @param <T> the class of the object
 */
public final class WatchEvent<T extends Resource> {
    private final T object;
    private final @Nullable T previous;
    private final boolean deleted;

    private WatchEvent(T object, @Nullable T previous, boolean deleted) {
        this.object = Objects.requireNonNull(object, "object");
        this.previous = previous;
        this.deleted = deleted;
    }

    /** Returns the event for an object that was not there before. */
    public static <T extends Resource> WatchEvent<T> ofAdded(T object) {
        return new WatchEvent<>(object, null, false);
    }

    /** Returns the event for an object that changed. */
    public static <T extends Resource> WatchEvent<T> ofModified(T previous, T object) {
        return new WatchEvent<>(object, Objects.requireNonNull(previous, "previous"), false);
    }

    /** Returns the event for an object that is gone. */
    public static <T extends Resource> WatchEvent<T> ofDeleted(T lastSeen) {
        return new WatchEvent<>(lastSeen, null, true);
    }

    /** Returns the object as it is now or, if it was deleted, as it was last seen. */
    public T object() {
        return object;
    }

    /** Returns the object as it was before, if this is a modification. */
    public Optional<T> previous() {
        return Optional.ofNullable(previous);
    }

    /** Tells whether the object is new to this watch. */
    public boolean added() {
        return previous == null && !deleted;
    }

    /**
     * Tells whether the object changed. An object that was recreated under the same name is reported as deleted and
     * then added.
     */
    public boolean modified() {
        return previous != null;
    }

    /** Tells whether the object is gone. */
    public boolean deleted() {
        return deleted;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WatchEvent<?> that
                && deleted == that.deleted
                && object.equals(that.object)
                && Objects.equals(previous, that.previous);
    }

    @Override
    public int hashCode() {
        return Objects.hash(object, previous, deleted);
    }

    @Override
    public String toString() {
        return (deleted ? "deleted " : added() ? "added " : "modified ") + object.kind() + " "
                + (object.namespace().isEmpty() ? "" : object.namespace() + "/") + object.name();
    }
}
