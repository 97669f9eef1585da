package dev.microvm.sdk.model.internal.kubernetes.codec;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.TreeList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec for lists. An item that cannot be typed is left out, which makes the result inexact. */
record ListCodec<T>(Codec<T> item) implements Codec<List<T>> {
    @Override
    public @Nullable List<T> decode(@Nullable Object raw) {
        if (!(raw instanceof TreeList items)) {
            return null;
        }
        List<T> typed = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            T decoded = item.decode(items.get(i));
            if (decoded != null) {
                typed.add(decoded);
            }
        }
        return typed;
    }

    @Override
    public Object encode(List<T> value) {
        return TreeList.mapping(value, item::encode);
    }

    @Override
    public boolean isExact(List<T> decoded, Object raw) {
        TreeList items = (TreeList) raw;
        if (items.size() != decoded.size()) {
            return false;
        }
        for (int i = 0; i < items.size(); i++) {
            if (!item.isExact(decoded.get(i), requireNonNull(items.get(i)))) {
                return false;
            }
        }
        return true;
    }
}
