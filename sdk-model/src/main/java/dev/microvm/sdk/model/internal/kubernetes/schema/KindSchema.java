package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the API server checks by itself in objects of one kind and version. {@link CustomSchema} and
 * {@link BuiltinSchemas} supply them. Safe to share between threads.
 */
public interface KindSchema {
    Schema root();

    /** Drops unknown fields and meaningless nulls, and applies defaults, as the server does on reading a request. */
    Decoded decode(Tree object);

    /**
     * Validates a decoded object, metadata included. It must have a name, and a namespace if its kind takes one.
     *
     * @param old the stored object if this is an update, from which the server-owned metadata has been copied
     */
    Verdict validate(Tree object, @Nullable Tree old);
}
