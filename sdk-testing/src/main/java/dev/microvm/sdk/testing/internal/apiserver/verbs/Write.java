package dev.microvm.sdk.testing.internal.apiserver.verbs;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.admission.Review;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a create or an update.
 *
 * @param old the live object, or null for a create
 */
record Write(Backend backend, Call call, @Nullable Tree old) {
    /** Takes the object one step nearer to the store, or throws a {@link Failure}. */
    @FunctionalInterface
    interface Step {
        Tree apply(Write write, Tree object);
    }

    Tree run(List<Step> steps, Tree object) {
        Tree result = object;
        for (Step step : steps) {
            result = step.apply(this, result);
        }
        return result;
    }

    Kind kind() {
        return call.kind();
    }

    Tree live() {
        return requireNonNull(old);
    }

    Review review(Tree object) {
        return call.review(old == null ? "create" : "update", object, old);
    }
}
