package dev.microvm.sdk.model.internal.document.yaml;

import java.util.List;
import java.util.Map;

/** The line numbers of a value and of everything in it, in a tree of the same shape as the value. */
public final class Lines {
    private final int line;
    private final Map<String, Lines> fields;
    private final List<Lines> items;

    /** Takes ownership of the map, which the caller must not change afterwards. */
    Lines(int line, Map<String, Lines> fields, List<Lines> items) {
        this.line = line;
        // Map.copyOf probes linearly, which keys with close hash codes make slow.
        this.fields = fields.isEmpty() ? Map.of() : fields;
        this.items = List.copyOf(items);
    }

    /** Returns the position of a value with nothing in it. */
    public static Lines at(int line) {
        return new Lines(line, Map.of(), List.of());
    }

    /** Returns the line, from 1, of the value's key, or of the value itself if it has none. */
    public int line() {
        return line;
    }

    /** Returns the position of a field, or this position if there is no such field. */
    public Lines field(String key) {
        return fields.getOrDefault(key, this);
    }

    /** Returns the position of a list item, or this position if there is no such item. */
    public Lines item(int index) {
        return index < items.size() ? items.get(index) : this;
    }

    /** Returns the line of a path such as {@code spec.volumes[0].id}, or of the nearest parent that exists. */
    public int lineOf(String path) {
        if (path.startsWith("[") && path.contains("]")) {
            String inside = path.substring(1, path.indexOf(']'));
            Lines child = inside.matches("\\d{1,9}") && !items.isEmpty()
                    ? item(Integer.parseInt(inside))
                    : fields.get(inside);
            return child == null ? line : child.lineOf(path.substring(inside.length() + 2));
        }
        String rest = path.startsWith(".") ? path.substring(1) : path;
        // A key may itself hold dots, so the longest one that fits wins.
        for (int end = Math.min(rest.length(), Limits.MAX_KEY); end > 0; end--) {
            if (end == rest.length() || rest.charAt(end) == '.' || rest.charAt(end) == '[') {
                Lines child = fields.get(rest.substring(0, end));
                if (child != null) {
                    return child.lineOf(rest.substring(end));
                }
            }
        }
        return line;
    }

    /** Returns how many values this one holds, itself included. */
    int count() {
        int count = 1;
        for (Lines child : fields.isEmpty() ? items : fields.values()) {
            count += child.count();
        }
        return count;
    }

    Lines movedTo(int newLine) {
        return newLine == line ? this : new Lines(newLine, fields, items);
    }
}
