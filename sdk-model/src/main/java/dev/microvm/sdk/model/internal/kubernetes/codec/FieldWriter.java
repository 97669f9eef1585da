package dev.microvm.sdk.model.internal.kubernetes.codec;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the typed fields of one object, then its extras. A field that was not edited is written as it was read. */
public final class FieldWriter {
    private final Tree.Builder out = Tree.builder();
    private Tree extras;

    public FieldWriter(Map<String, ?> extras) {
        this.extras = Tree.from(extras);
    }

    /** Starts a whole resource with its apiVersion and kind. */
    public static FieldWriter ofResource(Map<String, ?> extras, String apiVersion, String kind) {
        FieldWriter writer = new FieldWriter(extras);
        writer.out.put("apiVersion", apiVersion).put("kind", kind);
        return writer;
    }

    public <T> FieldWriter optional(String name, Codec<T> codec, Optional<T> value) {
        if (extras.containsKey(name)) {
            Object raw = takeExtra(name);
            if (value.equals(Optional.ofNullable(codec.decode(raw)))) {
                out.put(name, raw);
                return this;
            }
        }
        if (value.isPresent()) {
            out.put(name, codec.encode(value.get()));
        }
        return this;
    }

    /** Writes a field whose model cannot tell empty from absent. */
    @SuppressWarnings("ReferenceEquality")
    public <T> FieldWriter plain(String name, Codec<T> codec, T value, T empty) {
        Object encoded;
        if (extras.containsKey(name)) {
            Object raw = takeExtra(name);
            if (value.equals(Objects.requireNonNullElse(codec.decode(raw), empty))) {
                out.put(name, raw);
                return this;
            }
            encoded = codec.encodeOver(value, raw);
        } else if (value == empty) {
            // Immutables keeps one instance of each empty value, so this check avoids encoding nearly all of them.
            return this;
        } else {
            encoded = codec.encode(value);
        }
        if (!isEmpty(encoded)) {
            out.put(name, encoded);
        }
        return this;
    }

    public Tree finish() {
        for (int i = 0; i < extras.size(); i++) {
            if (!out.containsKey(extras.keyAt(i))) {
                out.put(extras.keyAt(i), extras.valueAt(i));
            }
        }
        return out.build();
    }

    private @Nullable Object takeExtra(String name) {
        Object raw = extras.get(name);
        extras = extras.without(name);
        return raw;
    }

    static boolean isEmpty(Object raw) {
        return (raw instanceof Tree tree && tree.isEmpty()) || (raw instanceof TreeList items && items.isEmpty());
    }
}
