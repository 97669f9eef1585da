package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of {@code x-kubernetes-validations}. Its expressions compile on first use. */
final class CelRule {
    private static final boolean CEL_IS_PRESENT = isCelPresent();

    private final Tree source;
    private volatile @Nullable CelExpression condition;
    private volatile @Nullable CelExpression message;

    CelRule(Tree source) {
        this.source = source;
    }

    private static boolean isCelPresent() {
        return CelRule.class.getResource("/dev/cel/bundle/CelFactory.class") != null;
    }

    String text() {
        return source.string("rule").strip();
    }

    /** Tells whether the rule runs without an old value too, and sees {@code oldSelf} as an optional. */
    boolean takesOptionalOldSelf() {
        return source.isTrue("optionalOldSelf");
    }

    /**
     * Returns the compiled rule.
     *
     * @throws CelFailure if it cannot be compiled
     */
    CelExpression condition() {
        CelExpression compiled = condition;
        if (compiled == null) {
            if (!CEL_IS_PRESENT) {
                throw new CelFailure("CEL is not on the class path; add dev.cel:cel to run this rule");
            }
            compiled = CelExpression.compile(text(), takesOptionalOldSelf());
            condition = compiled;
        }
        return compiled;
    }

    /** Returns the fixed message, or else the rule itself. */
    String label() {
        return source.string("message").isBlank()
                ? text()
                : source.string("message").strip();
    }

    /** Returns the error for a value that the rule refused. */
    FieldError refusal(Schema schema, FieldPath at, Map<String, Object> variables) {
        FieldPath path = target(schema, at);
        String detail = computedMessage(variables)
                .orElse(source.string("message").isBlank() ? "failed rule: " + text() : label());
        return switch (source.string("reason")) {
            case "FieldValueForbidden" -> FieldError.forbidden(path, detail);
            case "FieldValueRequired" -> FieldError.required(path, detail);
            case "FieldValueDuplicate" -> FieldError.duplicate(path, schema.type());
            default -> FieldError.invalid(path, schema.type(), detail);
        };
    }

    private Optional<String> computedMessage(Map<String, Object> variables) {
        if (source.string("messageExpression").isEmpty()) {
            return Optional.empty();
        }
        try {
            CelExpression compiled = message;
            if (compiled == null) {
                compiled = CelExpression.compile(source.string("messageExpression"), takesOptionalOldSelf());
                message = compiled;
            }
            return compiled.evaluate(variables) instanceof String text
                            && !text.isBlank()
                            && !text.strip().contains("\n")
                    ? Optional.of(text.strip())
                    : Optional.empty();
        } catch (CelFailure e) {
            // The server too falls back on the fixed message.
            return Optional.empty();
        }
    }

    /** Follows {@code fieldPath}, whose steps read {@code .name} or {@code ['name']}. */
    private FieldPath target(Schema schema, FieldPath start) {
        FieldPath path = start;
        Schema at = schema;
        Matcher step = Pattern.compile("\\.([^.\\[]+)|\\['([^']*)']").matcher(source.string("fieldPath"));
        while (at != null && step.find()) {
            String name = step.group(1) != null ? step.group(1) : step.group(2);
            path = Structure.step(at, path, name);
            at = at.field(name);
        }
        return path;
    }
}
