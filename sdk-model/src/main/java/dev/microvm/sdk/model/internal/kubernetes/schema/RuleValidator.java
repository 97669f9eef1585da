package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the CEL rules of a schema on an object, and adds what they find to a verdict. */
final class RuleValidator {
    private final Verdict verdict;

    RuleValidator(Verdict verdict) {
        this.verdict = verdict;
    }

    /**
     * Runs the rules at and below a value.
     *
     * @param withinUnchanged whether the nearest enclosing value that has an {@code oldSelf} is unchanged
     */
    void visit(
            @Nullable Schema schema,
            @Nullable Object value,
            @Nullable Object old,
            FieldPath path,
            boolean withinUnchanged) {
        if (schema == null || value == null || !schema.containsRules()) {
            return;
        }
        boolean unchanged = withinUnchanged || value.equals(old);
        for (CelRule rule : schema.rules()) {
            run(rule, schema, value, old, path, unchanged);
        }
        if (value instanceof Tree object) {
            Tree before = old instanceof Tree tree ? tree : Tree.EMPTY;
            object.forEach((key, child) ->
                    visit(schema.field(key), child, before.get(key), Structure.step(schema, path, key), unchanged));
        } else if (value instanceof List<?> list) {
            UnaryOperator<@Nullable Object> oldSelf = schema.correlate(old);
            for (int i = 0; i < list.size(); i++) {
                visit(schema.items(), list.get(i), oldSelf.apply(list.get(i)), path.index(i), unchanged);
            }
        }
    }

    private void run(
            CelRule rule, Schema schema, Object value, @Nullable Object old, FieldPath path, boolean unchanged) {
        CelExpression condition;
        try {
            condition = rule.condition();
        } catch (CelFailure e) {
            verdict.skippedRules().add(new Verdict.SkippedRule(path, rule.text(), String.valueOf(e.getMessage())));
            return;
        }
        if (condition.usesOldSelf() && old == null && !rule.takesOptionalOldSelf()) {
            return;
        }
        Map<String, Object> variables = new HashMap<>();
        variables.put("self", CelValues.of(schema, value));
        Optional<Object> oldSelf = Optional.ofNullable(CelValues.alignedWith(schema, old, value))
                .map(known -> CelValues.of(schema, known));
        if (rule.takesOptionalOldSelf()) {
            variables.put("oldSelf", oldSelf);
        } else {
            oldSelf.ifPresent(known -> variables.put("oldSelf", known));
        }
        try {
            if (condition.evaluate(variables).equals(true)) {
                return;
            }
            FieldError refusal = rule.refusal(schema, path, variables);
            if (unchanged && !condition.usesOldSelf()) {
                verdict.warnings().add(refusal.toString());
            } else {
                verdict.errors().add(refusal);
            }
        } catch (CelFailure e) {
            verdict.errors()
                    .add(FieldError.invalid(
                            path,
                            schema.type(),
                            e.getMessage() + (e.isMismatch() ? " for rule: " : " evaluating rule: ") + rule.label()));
        }
    }
}
