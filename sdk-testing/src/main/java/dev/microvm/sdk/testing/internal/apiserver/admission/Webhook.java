package dev.microvm.sdk.testing.internal.apiserver.admission;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;

/** One link of the admission chain. It refuses a write by throwing a {@link Failure}. */
public interface Webhook {
    /** Returns the mutated object. It runs before schema validation. */
    Tree mutate(Review review);

    /** Validates an object that has passed schema validation. */
    void validate(Review review);

    /** Makes the answer to a write that a webhook denied with no status of its own. */
    static Failure denial(String name, String reason) {
        return new Failure(403, "Forbidden", deniedBy(name) + reason, null);
    }

    /** Returns what the server puts before a webhook's own message. */
    static String deniedBy(String name) {
        return "admission webhook " + GoText.quote(name) + " denied the request: ";
    }

    /** Makes the answer to a write whose webhook could not be called and fails closed. */
    static Failure failedCall(String name, String why) {
        return Failure.internal("failed calling webhook " + GoText.quote(name) + ": failed to call webhook: " + why);
    }
}
