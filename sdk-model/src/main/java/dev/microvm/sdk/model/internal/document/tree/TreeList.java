package dev.microvm.sdk.model.internal.document.tree;

import java.util.AbstractList;
import java.util.Collection;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable list whose items are known to be tree values, so it never needs a second copy.
 *
 * <p>Every list inside a {@link Tree} is one. Hot traversals test for this class and not for {@code List}, since on JDK
 * 17 a failing {@code instanceof} test for an interface costs more than the rest of the step.
 */
public final class TreeList extends AbstractList<@Nullable Object> implements RandomAccess {
    static final TreeList EMPTY = new TreeList(List.of());

    private final @Nullable Object[] items;

    TreeList(Collection<?> source) {
        this(source.toArray());
    }

    private TreeList(@Nullable Object[] owned) {
        items = owned;
        for (int i = 0; i < items.length; i++) {
            items[i] = Tree.freeze(items[i]);
        }
    }

    /** Returns a list of the results of applying a function to each item. */
    public static <T> TreeList mapping(List<T> source, Function<T, ?> function) {
        Object[] mapped = new Object[source.size()];
        for (int i = 0; i < mapped.length; i++) {
            mapped[i] = function.apply(source.get(i));
        }
        return new TreeList(mapped);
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
