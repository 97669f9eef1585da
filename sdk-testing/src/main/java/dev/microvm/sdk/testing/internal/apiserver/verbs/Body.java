package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, parsed.
 *
 * @param repeats a complaint about each key that it held more than once
 */
public record Body(@Nullable Object value, List<String> repeats) {
    /** Joins the complaints. Those of the YAML parser, which give a line, come under its own heading. */
    String describeRepeats() {
        return repeats.get(0).startsWith("line ")
                ? "yaml: unmarshal errors:\n  " + String.join("\n  ", repeats)
                : String.join(", ", repeats);
    }

    /** Returns the value, which must be an object. */
    public Tree object() {
        if (value instanceof Tree object) {
            return object;
        }
        throw Failure.badRequest("the body of the request must be an object");
    }
}
