package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.internal.validation.Item;
import dev.microvm.sdk.model.internal.validation.Problems;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.manifest.Manifests;

/** Receives the findings of a {@link Rule} for one object. It is valid only while the rule runs. */
public final class RuleContext {
    private final RuleInfo rule;
    private final Item item;
    private final Manifests readable;
    private final Problems problems;

    RuleContext(RuleInfo rule, Item item, Manifests readable, Problems problems) {
        this.rule = rule;
        this.item = item;
        this.readable = readable;
        this.problems = problems;
    }

    /** Returns every readable object that is being validated together with this one. */
    public Manifests manifests() {
        return readable;
    }

    /**
     * Reports an error in a field such as {@code spec.volumes[0].id}, or in the whole object if the path is empty. Use
     * it for a certain failure.
     */
    public void error(String field, String message) {
        problems.add(item.problem(rule, field, true, message));
    }

    /** Reports a warning for a field, or for the whole object if the path is empty. Use it for a possible failure. */
    public void warning(String field, String message) {
        problems.add(item.problem(rule, field, false, message));
    }
}
