package dev.microvm.sdk.model.internal.document.tree;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a tree value, whatever the order of its keys.
 *
 * <p>The names of rendered templates come from this, so a change to the result would replace every user's machines.
 */
public final class ContentHash {
    private ContentHash() {}

    /** Returns, in hex, the first bytes of the SHA-256 of the value's JSON with its keys sorted. */
    public static String of(@Nullable Object value, int bytes) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(Json.toBytes(sorted(value))), 0, bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Returns the value with the keys of all its objects in order. */
    public static @Nullable Object sorted(@Nullable Object value) {
        if (value instanceof Tree tree) {
            Tree.Builder sorted = Tree.builder();
            tree.keySet().stream().sorted().forEach(key -> sorted.put(key, sorted(tree.get(key))));
            return sorted.build();
        }
        return value instanceof List<?> items
                ? items.stream().map(ContentHash::sorted).toList()
                : value;
    }
}
