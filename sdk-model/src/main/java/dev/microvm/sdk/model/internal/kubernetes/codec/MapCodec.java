package dev.microvm.sdk.model.internal.kubernetes.codec;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The codec for maps. An entry that cannot be typed is left out, and survives an edit of the others. */
record MapCodec<T>(Codec<T> entry) implements Codec<Map<String, T>> {
    @Override
    public @Nullable Map<String, T> decode(@Nullable Object raw) {
        if (!(raw instanceof Tree tree)) {
            return null;
        }
        Map<String, T> typed = new LinkedHashMap<>(2 * tree.size());
        for (int i = 0; i < tree.size(); i++) {
            T decoded = entry.decode(tree.valueAt(i));
            if (decoded != null) {
                typed.put(tree.keyAt(i), decoded);
            }
        }
        return typed;
    }

    @Override
    public Object encode(Map<String, T> value) {
        return encodeOver(value, null);
    }

    @Override
    public boolean isExact(Map<String, T> decoded, Object raw) {
        Tree tree = (Tree) raw;
        for (int i = 0; i < tree.size(); i++) {
            T typed = decoded.get(tree.keyAt(i));
            if (typed == null || !entry.isExact(typed, requireNonNull(tree.valueAt(i)))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Object encodeOver(Map<String, T> value, @Nullable Object raw) {
        Tree.Builder out = Tree.builder();
        if (raw instanceof Tree before) {
            before.forEach((key, old) -> {
                if (entry.decode(old) == null) {
                    out.put(key, old);
                }
            });
        }
        value.forEach((key, each) -> out.put(key, entry.encode(each)));
        return out.build();
    }
}
