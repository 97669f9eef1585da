package dev.microvm.sdk.testing.internal.apiserver.store;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stores immutable objects in ordered collections ("shelves"), one for each resource, with one resourceVersion counter
 * and a bounded history. Thread-safe.
 *
 * <p>Watchers are only woken, and read the history at their own pace, so none can hold up a writer or build a backlog.
 */
public final class Store {
    private static final class Shelf {
        final NavigableMap<String, Tree> objects = new TreeMap<>();
        final Deque<Change> history = new ArrayDeque<>();
        final Set<Runnable> watchers = new LinkedHashSet<>();
        long forgottenThrough;
    }

    private final Map<String, Shelf> shelves = new HashMap<>();
    private final Deque<Shelf> writeOrder = new ArrayDeque<>();
    private final int historyLimit;
    private final Consumer<Change> observer;
    private long version = 1;
    private long expiredBefore;

    /**
     * Creates a store. The observer sees every change in order, under the store's lock, so it should only record it.
     */
    public Store(int historyLimit, Consumer<Change> observer) {
        this.historyLimit = historyLimit;
        this.observer = observer;
    }

    /** Returns the version that an object carries, or 0. */
    public static long versionOf(Tree object) {
        String text = object.string("metadata", "resourceVersion");
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    public static Tree stamp(Tree object, long version) {
        return object.withAt(Long.toString(version), "metadata", "resourceVersion");
    }

    public synchronized long version() {
        return version;
    }

    public synchronized @Nullable Tree get(Key key) {
        return shelf(key.shelf()).objects.get(key.path());
    }

    /**
     * Makes, replaces or removes an object, if what is stored is still the expected instance.
     *
     * @return the change, whose object carries the new version; or null if another write came first
     */
    public synchronized @Nullable Change swap(Key key, @Nullable Tree expected, @Nullable Tree replacement) {
        Shelf shelf = shelf(key.shelf());
        Tree current = shelf.objects.get(key.path());
        if (current == null ? expected != null : !current.isSame(expected)) {
            return null;
        }
        version++;
        Change change = new Change(version, key, current, replacement == null ? null : stamp(replacement, version));
        set(shelf, key, change.after());
        shelf.history.add(change);
        writeOrder.add(shelf);
        if (writeOrder.size() > historyLimit) {
            Shelf oldest = writeOrder.remove();
            oldest.forgottenThrough = oldest.history.remove().version();
        }
        observer.accept(change);
        shelf.watchers.forEach(Runnable::run);
        return change;
    }

    public synchronized Page list(Scan scan) {
        return read(scan, version);
    }

    /**
     * Lists objects as they were at an earlier version, or returns empty if the history no longer reaches back to it.
     */
    public synchronized Optional<Page> listAt(Scan scan, long past) {
        if (past < oldestVersion(scan.shelf())) {
            return Optional.empty();
        }
        // Undoing and redoing the later changes is cheaper than copying every object.
        Shelf shelf = shelf(scan.shelf());
        Deque<Change> later = since(shelf, past);
        later.descendingIterator().forEachRemaining(change -> set(shelf, change.key(), change.before()));
        try {
            return Optional.of(read(scan, past));
        } finally {
            later.forEach(change -> set(shelf, change.key(), change.after()));
        }
    }

    /**
     * Returns a collection's changes after a version, oldest first, or empty if the history no longer reaches back to
     * it.
     */
    public synchronized Optional<Deque<Change>> changesAfter(String shelf, long past) {
        return past < oldestVersion(shelf) ? Optional.empty() : Optional.of(since(shelf(shelf), past));
    }

    /** Returns the oldest version from which a collection can still be listed or watched. */
    public synchronized long oldestVersion(String shelf) {
        return Math.max(expiredBefore, shelf(shelf).forgottenThrough);
    }

    /** Runs a task, which must not block, after each change to a collection. */
    public synchronized void watch(String shelf, Runnable wake) {
        shelf(shelf).watchers.add(wake);
    }

    public synchronized void unwatch(String shelf, Runnable wake) {
        shelf(shelf).watchers.remove(wake);
    }

    public synchronized void wakeWatchers(String shelf) {
        shelf(shelf).watchers.forEach(Runnable::run);
    }

    /** Expires every version that was handed out so far. */
    public synchronized void expireHistory() {
        expiredBefore = ++version;
        writeOrder.clear();
        for (Shelf shelf : shelves.values()) {
            shelf.history.clear();
            shelf.watchers.forEach(Runnable::run);
        }
    }

    /** Removes every object without a trace. Versions go on rising. */
    public synchronized void clear() {
        shelves.values().forEach(shelf -> shelf.objects.clear());
        expireHistory();
    }

    private Page read(Scan scan, long at) {
        NavigableMap<String, Tree> all = shelf(scan.shelf()).objects;
        NavigableMap<String, Tree> range = all.subMap(scan.prefix(), true, scan.prefix() + Character.MAX_VALUE, true);
        if (scan.after().startsWith(scan.prefix()) && scan.after().compareTo(scan.prefix() + Character.MAX_VALUE) < 0) {
            range = range.tailMap(scan.after(), false);
        }
        List<Tree> found = new ArrayList<>();
        for (Map.Entry<String, Tree> entry : range.entrySet()) {
            if (scan.filter().test(entry.getValue()) && found.add(entry.getValue()) && found.size() == scan.limit()) {
                return new Page(
                        found,
                        at,
                        entry.getKey(),
                        range.tailMap(entry.getKey(), false).size());
            }
        }
        return new Page(found, at, "", 0);
    }

    private static Deque<Change> since(Shelf shelf, long past) {
        Deque<Change> later = new ArrayDeque<>();
        for (Iterator<Change> newest = shelf.history.descendingIterator(); newest.hasNext(); ) {
            Change change = newest.next();
            if (change.version() <= past) {
                break;
            }
            later.addFirst(change);
        }
        return later;
    }

    private static void set(Shelf shelf, Key key, @Nullable Tree object) {
        if (object == null) {
            shelf.objects.remove(key.path());
        } else {
            shelf.objects.put(key.path(), object);
        }
    }

    private Shelf shelf(String name) {
        return shelves.computeIfAbsent(name, any -> new Shelf());
    }
}
