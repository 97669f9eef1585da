package dev.microvm.sdk.model.internal.validation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Finds the nearest objects with a key, in a repository where many folders may have one. */
final class FolderIndex<T> {
    private final Map<Key, NavigableMap<String, List<T>>> byKey = new HashMap<>();

    /** Returns a folder's path with a slash at its end, so that it is a prefix of its subfolders and of nothing else. */
    static String folderOf(Path file) {
        String path = FileFinder.absolute(file)
                .toString()
                .replace(file.getFileSystem().getSeparator(), "/");
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    void add(Key key, String folder, T value) {
        byKey.computeIfAbsent(key, unused -> new TreeMap<>())
                .computeIfAbsent(folder, unused -> new ArrayList<>(1))
                .add(value);
    }

    /**
     * Returns the objects with a key, grouped by folder: those in the given folder, or else those below its closest
     * ancestor that has any.
     */
    NavigableMap<String, List<T>> nearest(Key key, String folder) {
        NavigableMap<String, List<T>> all = byKey.getOrDefault(key, Collections.emptyNavigableMap());
        if (all.containsKey(folder)) {
            return all.subMap(folder, true, folder, true);
        }
        for (int end = folder.lastIndexOf('/'); end >= 0; end = folder.lastIndexOf('/', end - 1)) {
            String parent = folder.substring(0, end + 1);
            NavigableMap<String, List<T>> below = all.subMap(parent, true, parent + Character.MAX_VALUE, false);
            if (!below.isEmpty()) {
                return below;
            }
        }
        return Collections.emptyNavigableMap();
    }
}
