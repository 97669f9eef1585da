package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, parsed.
 *
 * @param repeatedKeys the paths of keys that it held more than once
 */
public record Body(@Nullable Object value, Collection<String> repeatedKeys) {
    /** Returns the value, which must be an object. */
    public Tree object() {
        if (value instanceof Tree object) {
            return object;
        }
        throw Failure.badRequest("the body of the request must be an object");
    }
}
