package dev.microvm.sdk.model.internal.tree;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON object that keeps its keys in source order.
 *
 * <p>Its values are {@code Tree}, unmodifiable {@code List}, {@code String}, {@code Long}, {@code Double},
 * {@code Boolean} or null, all the way down. Public signatures call it a {@code Map}; {@link #from} turns such a map
 * back at no cost. The readers that take a path are lenient: a missing or wrongly typed value reads as empty.
 */
public final class Tree extends AbstractMap<String, @Nullable Object> {
    public static final Tree EMPTY = new Tree(new String[0], new Object[0], null);

    /** Up to this many keys, a scan is faster than a hash lookup and needs no index. */
    private static final int SCAN_LIMIT = 12;

    private final String[] keys;
    private final @Nullable Object[] values;
    private final @Nullable Map<String, Integer> index;

    private Tree(String[] keys, @Nullable Object[] values, @Nullable Map<String, Integer> index) {
        this.keys = keys;
        this.values = values;
        this.index = index;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Makes a tree from alternating keys and values. */
    public static Tree of(@Nullable Object... keysAndValues) {
        if (keysAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("Every key needs a value");
        }
        Builder builder = builder();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            builder.put(key(keysAndValues[i]), keysAndValues[i + 1]);
        }
        return builder.build();
    }

    /** Returns a deep immutable copy of a map, or the map itself if it is a tree already. */
    public static Tree from(Map<?, ?> map) {
        if (map instanceof Tree tree) {
            return tree;
        }
        Builder builder = builder();
        map.forEach((key, value) -> builder.put(key(key), value));
        return builder.build();
    }

    /**
     * Returns any value in its tree form: collections copied, whole numbers as {@code Long}, others as {@code Double}.
     *
     * @throws IllegalArgumentException if JSON cannot hold the value
     */
    public static @Nullable Object freeze(@Nullable Object value) {
        if (value == null
                || value instanceof String
                || value instanceof Tree
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof TreeList) {
            return value;
        }
        if (value instanceof Map<?, ?> map) {
            return from(map);
        }
        if (value instanceof Collection<?> items) {
            return listOf(items);
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if ((value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue())) {
            return ((Number) value).doubleValue();
        }
        throw new IllegalArgumentException("A document holds maps, lists, strings, finite numbers, booleans and null,"
                + " but not this " + value.getClass().getName());
    }

    /** Returns the items as an immutable list of tree values. */
    public static List<@Nullable Object> listOf(Collection<?> items) {
        return items instanceof TreeList list ? list : new TreeList(items);
    }

    private static String key(@Nullable Object key) {
        if (key instanceof String text) {
            return text;
        }
        throw new IllegalArgumentException("A document's keys are strings, but one is " + key);
    }

    /** Returns the value at a path of keys, or null. */
    public @Nullable Object at(String... path) {
        Object current = this;
        for (String key : path) {
            if (!(current instanceof Tree tree)) {
                return null;
            }
            current = tree.get(key);
        }
        return current;
    }

    public Tree tree(String... path) {
        return at(path) instanceof Tree tree ? tree : EMPTY;
    }

    public String string(String... path) {
        return at(path) instanceof String text ? text : "";
    }

    public OptionalLong integer(String... path) {
        return at(path) instanceof Long number ? OptionalLong.of(number) : OptionalLong.empty();
    }

    public boolean isTrue(String... path) {
        return at(path) instanceof Boolean flag && flag;
    }

    public List<@Nullable Object> list(String... path) {
        return at(path) instanceof TreeList list ? list : TreeList.EMPTY;
    }

    /** Returns the objects in the list at a path, skipping items of other types. */
    public List<Tree> trees(String... path) {
        return itemsOf(Tree.class, path);
    }

    /** Returns the strings in the list at a path, skipping items of other types. */
    public List<String> strings(String... path) {
        return itemsOf(String.class, path);
    }

    /** Returns the entries of the object at a path whose values are strings. */
    public Map<String, String> stringMap(String... path) {
        Map<String, String> found = new LinkedHashMap<>();
        tree(path).forEach((key, value) -> {
            if (value instanceof String text) {
                found.put(key, text);
            }
        });
        return Collections.unmodifiableMap(found);
    }

    private <T> List<T> itemsOf(Class<T> type, String... path) {
        List<@Nullable Object> items = list(path);
        if (items.isEmpty()) {
            return List.of();
        }
        List<T> found = new ArrayList<>(items.size());
        for (Object item : items) {
            if (type.isInstance(item)) {
                found.add(type.cast(item));
            }
        }
        return Collections.unmodifiableList(found);
    }

    /** Returns a copy with one key set. A key that is present keeps its place. */
    public Tree with(String key, @Nullable Object value) {
        int position = find(keys, keys.length, index, key);
        if (position < 0) {
            return toBuilder().put(key, value).build();
        }
        @Nullable Object[] changed = values.clone();
        changed[position] = freeze(value);
        return new Tree(keys, changed, index);
    }

    /** Returns a copy with a value set at a path, making the objects on the way. */
    public Tree withAt(@Nullable Object value, String... path) {
        return with(path[0], path.length == 1 ? value : tree(path[0]).withAt(value, rest(path)));
    }

    /** Returns a copy without the value at a path, or this tree if there is none. */
    public Tree without(String... path) {
        if (path.length > 1) {
            Tree child = tree(path[0]);
            Tree changed = child.without(rest(path));
            return changed.isSame(child) ? this : with(path[0], changed);
        }
        int position = find(keys, keys.length, index, path[0]);
        if (position < 0) {
            return this;
        }
        Builder builder = builder();
        for (int i = 0; i < keys.length; i++) {
            if (i != position) {
                builder.put(keys[i], values[i]);
            }
        }
        return builder.build();
    }

    /** Tells whether this is the very same instance, which lets a walk that changed nothing skip its copy. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSame(@Nullable Object other) {
        return this == other;
    }

    private static String[] rest(String[] path) {
        return Arrays.copyOfRange(path, 1, path.length);
    }

    /** Returns a copy with the keys of this level in alphabetical order. */
    public Tree sorted() {
        String[] order = keys.clone();
        Arrays.sort(order);
        Builder builder = builder();
        for (String key : order) {
            builder.put(key, get(key));
        }
        return builder.build();
    }

    public Builder toBuilder() {
        return builder().putAll(this);
    }

    /** Returns the key at a position, for loops that must not allocate. */
    public String keyAt(int position) {
        return keys[position];
    }

    /** Returns the value at a position, for loops that must not allocate. */
    public @Nullable Object valueAt(int position) {
        return values[position];
    }

    @Override
    public int size() {
        return keys.length;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return find(keys, keys.length, index, key) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int position = find(keys, keys.length, index, key);
        return position < 0 ? null : values[position];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int i = 0; i < keys.length; i++) {
            action.accept(keys[i], values[i]);
        }
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return keys.length;
            }

            @Override
            public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
                return IntStream.range(0, keys.length)
                        .<Map.Entry<String, @Nullable Object>>mapToObj(
                                i -> new AbstractMap.SimpleImmutableEntry<>(keys[i], values[i]))
                        .iterator();
            }
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Tree tree)) {
            return super.equals(other);
        }
        if (isSame(tree)) {
            return true;
        }
        if (tree.size() != size()) {
            return false;
        }
        for (int i = 0; i < keys.length; i++) {
            int position = keys[i].equals(tree.keys[i]) ? i : find(tree.keys, keys.length, tree.index, keys[i]);
            if (position < 0 || !Objects.equals(values[i], tree.values[position])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int i = 0; i < keys.length; i++) {
            hash += keys[i].hashCode() ^ Objects.hashCode(values[i]);
        }
        return hash;
    }

    private static int find(String[] keys, int size, @Nullable Map<String, Integer> index, @Nullable Object key) {
        if (index != null) {
            return index.getOrDefault(key, -1);
        }
        // Strings keep their hashes, which rule a key out sooner than its characters do.
        int hash = key instanceof String text ? text.hashCode() : 0;
        for (int i = 0; i < size; i++) {
            if (keys[i].hashCode() == hash && keys[i].equals(key)) {
                return i;
            }
        }
        return -1;
    }

    /** Collects entries in order. Putting a key again replaces its value in place. */
    public static final class Builder {
        private String[] keys = new String[8];
        private @Nullable Object[] values = new Object[8];
        private @Nullable Map<String, Integer> index;
        private int size;

        private Builder() {}

        public Builder put(String key, @Nullable Object value) {
            Object frozen = freeze(value);
            int position = find(keys, size, index, requireNonNull(key, "key"));
            if (position < 0) {
                position = append(key);
            }
            values[position] = frozen;
            return this;
        }

        /** Puts the value unless it is null or an empty string, map or list. */
        public Builder putUnlessEmpty(String key, @Nullable Object value) {
            boolean empty = value == null
                    || (value instanceof String text && text.isEmpty())
                    || (value instanceof Map<?, ?> map && map.isEmpty())
                    || (value instanceof Collection<?> items && items.isEmpty());
            return empty ? this : put(key, value);
        }

        public Builder putAll(Map<String, ?> entries) {
            entries.forEach(this::put);
            return this;
        }

        public boolean containsKey(String key) {
            return find(keys, size, index, key) >= 0;
        }

        public Tree build() {
            if (size == 0) {
                return EMPTY;
            }
            return new Tree(
                    Arrays.copyOf(keys, size),
                    Arrays.copyOf(values, size),
                    index == null ? null : new HashMap<>(index));
        }

        private int append(String key) {
            if (size == keys.length) {
                keys = Arrays.copyOf(keys, size * 2);
                values = Arrays.copyOf(values, size * 2);
            }
            keys[size] = key;
            if (index == null && size == SCAN_LIMIT) {
                index = new HashMap<>();
                for (int i = 0; i < size; i++) {
                    index.put(keys[i], i);
                }
            }
            if (index != null) {
                index.put(key, size);
            }
            return size++;
        }
    }
}
