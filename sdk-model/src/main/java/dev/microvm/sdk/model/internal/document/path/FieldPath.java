package dev.microvm.sdk.model.internal.document.path;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a value sits in a document. It prints as {@code spec.volumes[0].id}, and as nothing for the root. */
public final class FieldPath {
    public static final FieldPath ROOT = new FieldPath(null, "", false);

    private final @Nullable FieldPath parent;
    private final Object step;
    private final boolean bracketed;

    private FieldPath(@Nullable FieldPath parent, Object step, boolean bracketed) {
        this.parent = parent;
        this.step = step;
        this.bracketed = bracketed;
    }

    public static FieldPath of(String... fields) {
        FieldPath path = ROOT;
        for (String field : fields) {
            path = path.child(field);
        }
        return path;
    }

    public FieldPath child(String field) {
        return new FieldPath(this, field, false);
    }

    public FieldPath index(int position) {
        return new FieldPath(this, position, true);
    }

    /** Steps into a map, which prints as {@code data[tls.crt]}. */
    public FieldPath key(String key) {
        return new FieldPath(this, key, true);
    }

    public boolean isRoot() {
        return parent == null;
    }

    /** Returns the steps from the root: a {@code String} for each field or key, an {@code Integer} for each index. */
    public List<Object> steps() {
        List<Object> steps = new ArrayList<>();
        for (FieldPath at = this; at.parent != null; at = at.parent) {
            steps.add(at.step);
        }
        Collections.reverse(steps);
        return steps;
    }

    /** Returns this path, then each one above it but the root. */
    public List<FieldPath> withParents() {
        List<FieldPath> paths = new ArrayList<>(List.of(this));
        for (FieldPath at = parent; at != null && !at.isRoot(); at = at.parent) {
            paths.add(at);
        }
        return paths;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FieldPath path && step.equals(path.step) && Objects.equals(parent, path.parent);
    }

    @Override
    public int hashCode() {
        return Objects.hash(parent, step);
    }

    @Override
    public String toString() {
        return appendTo(new StringBuilder()).toString();
    }

    private StringBuilder appendTo(StringBuilder text) {
        if (parent == null) {
            return text;
        }
        parent.appendTo(text);
        return bracketed
                ? text.append('[').append(step).append(']')
                : text.append(parent.isRoot() ? "" : ".").append(step);
    }
}
