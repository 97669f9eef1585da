package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.manifest.Document;
import org.jspecify.annotations.Nullable;

/**
 * One breach of a rule.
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
    /** Where the author finds the field. For a rendered object that is in its blueprint, if it has one source there. */
    public record Place(@Nullable Resource object, String field, int line) {}

    Problem withNote(String note) {
        return new Problem(rule, document, resource, field, place, certain, message + note);
    }
}
