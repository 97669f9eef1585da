package dev.microvm.sdk.model.internal.kubernetes.codec;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the typed fields of one object, and keeps as extras whatever they could not write back unchanged. */
public final class FieldReader {
    private final Tree source;
    private final boolean[] taken;
    private int left;

    public FieldReader(Map<String, ?> source) {
        this.source = Tree.from(source);
        left = this.source.size();
        taken = new boolean[left];
    }

    /**
     * Starts on a whole resource, whose apiVersion and kind are not fields of its model.
     *
     * @throws IllegalArgumentException if the document is of another type
     */
    public static FieldReader ofResource(Map<String, ?> source, String apiVersion, String kind) {
        FieldReader reader = new FieldReader(TypeFields.complete(Tree.from(source), apiVersion, kind));
        reader.take(reader.source.positionOf("apiVersion"));
        reader.take(reader.source.positionOf("kind"));
        return reader;
    }

    public <T> Optional<T> optional(String name, Codec<T> codec) {
        return Optional.ofNullable(read(name, codec, true));
    }

    /**
     * Reads a field whose model cannot tell empty from absent, and leaves an explicitly empty value in {@link #rest}.
     */
    public <T> T plain(String name, Codec<T> codec, T empty) {
        T value = read(name, codec, false);
        return value == null ? empty : value;
    }

    private <T> @Nullable T read(String name, Codec<T> codec, boolean keepsEmpty) {
        int position = source.positionOf(name);
        Object raw = position < 0 ? null : source.valueAt(position);
        if (raw == null) {
            return null;
        }
        T value = codec.decode(raw);
        if (value != null && codec.isExact(value, raw) && (keepsEmpty || !FieldWriter.isEmpty(raw))) {
            take(position);
        }
        return value;
    }

    private void take(int position) {
        taken[position] = true;
        left--;
    }

    /** Returns the fields that were not read, or not read exactly. */
    public Tree rest() {
        if (left == 0) {
            return Tree.EMPTY;
        }
        Tree.Builder rest = Tree.builder();
        for (int i = 0; i < taken.length; i++) {
            if (!taken[i]) {
                rest.put(source.keyAt(i), source.valueAt(i));
            }
        }
        return rest.build();
    }
}
