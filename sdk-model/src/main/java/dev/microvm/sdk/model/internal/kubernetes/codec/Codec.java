package dev.microvm.sdk.model.internal.kubernetes.codec;

import org.jspecify.annotations.Nullable;

/** Converts one type of model value to and from its tree form. */
public interface Codec<T> {
    /** Decodes as much of a tree value as fits the type, or returns null if nothing does. */
    @Nullable
    T decode(@Nullable Object raw);

    Object encode(T value);

    /** Tells whether encoding {@code decoded} gives back {@code raw}, from which it was decoded. */
    default boolean isExact(T decoded, Object raw) {
        return true;
    }

    /** Encodes a value that replaces {@code raw}, keeping whatever parts of that it does not replace. */
    default Object encodeOver(T value, @Nullable Object raw) {
        return encode(value);
    }
}
