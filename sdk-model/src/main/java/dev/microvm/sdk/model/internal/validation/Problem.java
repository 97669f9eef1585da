package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.SecretFields;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.manifest.Document;
import org.jspecify.annotations.Nullable;

/**
 * One violation of a rule.
 *
 * @param document null if the set as a whole is at fault
 * @param resource null if no object could be read
 * @param certain whether it is an error rather than a warning
 */
public record Problem(
        RuleInfo rule,
        @Nullable Document document,
        @Nullable Resource resource,
        String field,
        Place place,
        boolean certain,
        String message) {
    public Problem {
        field = Summaries.shorten(field);
        message = Summaries.shorten(message);
    }

    /**
     * The source location of a field. For a rendered object it is the blueprint field that produced it, if only one
     * did.
     */
    public record Place(@Nullable Resource object, String field, int line) {
        public Place {
            field = Summaries.shorten(field);
        }
    }

    /** Tells whether the field, and perhaps the message, holds a piece of a Secret's value. */
    public boolean quotesSecret() {
        return resource != null && SecretFields.quotesValue(Tree.from(resource.toTree()), field);
    }

    Problem withNote(String note) {
        return new Problem(rule, document, resource, field, place, certain, message + note);
    }
}
