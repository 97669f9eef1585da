package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;

/**
 * The outcome of validation.
 *
 * @param errors why the server refuses the object; none if it accepts it
 * @param warnings what the server says in Warning headers
 * @param skippedRules CEL rules that the server would have run and this engine could not
 */
public record Verdict(List<FieldError> errors, List<String> warnings, List<SkippedRule> skippedRules) {
    /** A CEL rule that was not run, the value that it is about, and the reason. */
    public record SkippedRule(FieldPath path, String rule, String reason) {}

    public static Verdict of(List<FieldError> errors) {
        return new Verdict(errors, List.of(), List.of());
    }
}
