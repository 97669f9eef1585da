package dev.microvm.sdk.model.internal.tree;

import java.util.AbstractList;
import java.util.Collection;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list whose items are known to be tree values, so it never needs a second copy. */
final class TreeList extends AbstractList<@Nullable Object> implements RandomAccess {
    static final TreeList EMPTY = new TreeList(List.of());

    private final @Nullable Object[] items;

    TreeList(Collection<?> source) {
        items = source.toArray();
        for (int i = 0; i < items.length; i++) {
            items[i] = Tree.freeze(items[i]);
        }
    }

    @Override
    public @Nullable Object get(int position) {
        return items[position];
    }

    @Override
    public int size() {
        return items.length;
    }
}
