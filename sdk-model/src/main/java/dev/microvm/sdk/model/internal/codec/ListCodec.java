package dev.microvm.sdk.model.internal.codec;

import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists. An item that cannot be typed is left out, which makes the result inexact. */
record ListCodec<T>(Codec<T> item) implements Codec<List<T>> {
    @Override
    public @Nullable List<T> decode(@Nullable Object raw) {
        if (!(raw instanceof List<?> items)) {
            return null;
        }
        List<T> typed = new ArrayList<>(items.size());
        for (Object each : items) {
            T decoded = item.decode(each);
            if (decoded != null) {
                typed.add(decoded);
            }
        }
        return typed;
    }

    @Override
    public Object encode(List<T> value) {
        List<Object> items = new ArrayList<>(value.size());
        for (T each : value) {
            items.add(item.encode(each));
        }
        return Tree.listOf(items);
    }

    @Override
    public boolean isExact(List<T> decoded, Object raw) {
        List<?> items = (List<?>) raw;
        if (items.size() != decoded.size()) {
            return false;
        }
        for (int i = 0; i < items.size(); i++) {
            if (!item.isExact(decoded.get(i), items.get(i))) {
                return false;
            }
        }
        return true;
    }
}
