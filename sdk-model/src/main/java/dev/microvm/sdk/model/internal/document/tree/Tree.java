package dev.microvm.sdk.model.internal.document.tree;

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
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON object that keeps its keys in source order.
 *
 * <p>Its values are {@code Tree}, unmodifiable {@code List}, {@code String}, {@code Long}, {@code Double},
 * {@code Boolean} or null, all the way down. Public signatures call it a {@code Map}; {@link #from} turns such a map
 * back at no cost. The readers that take a path are lenient: a missing or wrongly typed value reads as empty.
 */
public final class Tree extends AbstractMap<String, @Nullable Object> {
    public static final Tree EMPTY = new Tree(new Object[0], 0, 0, null);

    /** Up to this many keys, a scan is faster than a hash lookup and needs no index. */
    private static final int SCAN_LIMIT = 24;

    /** Each key followed by its value, possibly with unused slots at the end. */
    private final @Nullable Object[] slots;

    private final int size;

    /** The {@link #bitOf bit} of every key, which rules out most absent keys without a search. */
    private final long bits;

    private final @Nullable Map<String, Integer> index;

    private Tree(@Nullable Object[] slots, int size, long bits, @Nullable Map<String, Integer> index) {
        this.slots = slots;
        this.size = size;
        this.bits = bits;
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
        int position = positionOf(key);
        if (position < 0) {
            return toBuilder().put(key, value).build();
        }
        @Nullable Object[] changed = Arrays.copyOf(slots, 2 * size);
        changed[2 * position + 1] = freeze(value);
        return new Tree(changed, size, bits, index);
    }

    /** Returns a copy with a value set at a path, creating any missing parent objects. */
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
        int position = positionOf(path[0]);
        if (position < 0) {
            return this;
        }
        Builder builder = builder();
        for (int i = 0; i < size; i++) {
            if (i != position) {
                builder.put(keyAt(i), valueAt(i));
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
        String[] order = new String[size];
        Arrays.setAll(order, this::keyAt);
        Arrays.sort(order);
        Builder builder = builder();
        for (String key : order) {
            builder.put(key, get(key));
        }
        return builder.build();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** Returns the position of a key, or -1. */
    public int positionOf(@Nullable Object key) {
        return key instanceof String text && (bits & bitOf(text)) != 0 ? find(slots, size, index, text) : -1;
    }

    /** Returns the key at a position, for loops that must not allocate. */
    public String keyAt(int position) {
        return (String) requireNonNull(slots[2 * position]);
    }

    /** Returns the value at a position, for loops that must not allocate. */
    public @Nullable Object valueAt(int position) {
        return slots[2 * position + 1];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return positionOf(key) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int position = positionOf(key);
        return position < 0 ? null : valueAt(position);
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int i = 0; i < size; i++) {
            action.accept(keyAt(i), valueAt(i));
        }
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
                List<Map.Entry<String, @Nullable Object>> entries = new ArrayList<>(size);
                Tree.this.forEach((key, value) -> entries.add(new AbstractMap.SimpleImmutableEntry<>(key, value)));
                return Collections.unmodifiableList(entries).iterator();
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
        if (tree.size() != size() || tree.bits != bits) {
            return false;
        }
        for (int i = 0; i < size; i++) {
            int position = keyAt(i).equals(tree.keyAt(i)) ? i : tree.positionOf(keyAt(i));
            if (position < 0 || !Objects.equals(valueAt(i), tree.valueAt(position))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int i = 0; i < size; i++) {
            hash += keyAt(i).hashCode() ^ Objects.hashCode(valueAt(i));
        }
        return hash;
    }

    private static long bitOf(String key) {
        return 1L << key.hashCode();
    }

    @SuppressWarnings("ReferenceEquality")
    private static int find(@Nullable Object[] slots, int size, @Nullable Map<String, Integer> index, String key) {
        if (index != null) {
            return index.getOrDefault(key, -1);
        }
        // Literals and the names that Jackson reads are interned, so this pass nearly always finds the key.
        for (int i = 0; i < size; i++) {
            if (slots[2 * i] == key) {
                return i;
            }
        }
        for (int i = 0; i < size; i++) {
            if (key.equals(slots[2 * i])) {
                return i;
            }
        }
        return -1;
    }

    /** Collects entries in order. Putting a key again replaces its value in place. */
    public static final class Builder {
        private @Nullable Object[] slots;
        private int size;
        private long bits;
        private @Nullable Map<String, Integer> index;

        /** Whether a built tree shares the slots and the index, which must then be copied before a change. */
        private boolean shared;

        private Builder() {
            slots = new Object[8];
        }

        private Builder(Tree start) {
            slots = start.slots;
            size = start.size;
            bits = start.bits;
            index = start.index;
            shared = true;
        }

        public Builder put(String key, @Nullable Object value) {
            Object frozen = freeze(value);
            int position = positionOf(requireNonNull(key, "key"));
            if (shared) {
                slots = Arrays.copyOf(slots, 2 * size + 4);
                index = index == null ? null : new HashMap<>(index);
                shared = false;
            }
            if (position < 0) {
                position = append(key);
            }
            slots[2 * position + 1] = frozen;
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
            return positionOf(key) >= 0;
        }

        public Tree build() {
            shared = true;
            return size == 0 ? EMPTY : new Tree(slots, size, bits, index);
        }

        private int positionOf(String key) {
            return (bits & bitOf(key)) == 0 ? -1 : find(slots, size, index, key);
        }

        private int append(String key) {
            if (2 * size == slots.length) {
                slots = Arrays.copyOf(slots, 4 * size);
            }
            slots[2 * size] = key;
            bits |= bitOf(key);
            if (size >= SCAN_LIMIT) {
                indexUpTo(size);
            }
            return size++;
        }

        private void indexUpTo(int last) {
            if (index == null) {
                index = new HashMap<>();
            }
            for (int i = index.size(); i <= last; i++) {
                index.put((String) requireNonNull(slots[2 * i]), i);
            }
        }
    }
}
