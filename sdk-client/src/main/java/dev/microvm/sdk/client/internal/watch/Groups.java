package dev.microvm.sdk.client.internal.watch;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An index of an informer's objects.
 *
 * @param <T> the form that objects are held in
 */
public final class Groups<T> implements Informer.Observer<T> {
    private final Function<? super T, ? extends Collection<String>> keys;
    private final Map<String, SortedMap<String, T>> groups = new HashMap<>();

    /**
     * The keys that each object is indexed under. They are stored because an object that stops matching a selector is
     * reported with labels that it was never indexed under.
     */
    private final Map<String, Set<String>> filedUnder = new HashMap<>();

    public Groups(Function<? super T, ? extends Collection<String>> keys) {
        this.keys = keys;
    }

    public synchronized List<T> get(String key) {
        SortedMap<String, T> group = groups.get(requireNonNull(key, "key"));
        return group == null ? List.of() : List.copyOf(group.values());
    }

    @Override
    public synchronized void changed(String objectKey, @Nullable T before, @Nullable T after) {
        for (String key : Objects.requireNonNullElse(filedUnder.remove(objectKey), Set.<String>of())) {
            groups.computeIfPresent(key, (unused, group) -> {
                group.remove(objectKey);
                return group.isEmpty() ? null : group;
            });
        }
        if (after != null) {
            Set<String> now = Set.copyOf(keys.apply(after));
            filedUnder.put(objectKey, now);
            now.forEach(key ->
                    groups.computeIfAbsent(key, unused -> new TreeMap<>()).put(objectKey, after));
        }
    }
}
