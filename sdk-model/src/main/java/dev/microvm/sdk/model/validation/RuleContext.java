package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.internal.validation.Item;
import dev.microvm.sdk.model.internal.validation.Problems;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.manifest.Manifests;

/** Where a {@link Rule} reports on one object. It is valid only while the rule runs. */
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

    /** Returns every readable object that is being judged with this one. */
    public Manifests manifests() {
        return readable;
    }

    /** Reports that a field such as {@code spec.volumes[0].id}, or with an empty path the object, is certain to fail. */
    public void error(String field, String message) {
        problems.add(item.problem(rule, field, true, message));
    }

    /** Reports that a field, or with an empty path the object, may fail. */
    public void warning(String field, String message) {
        problems.add(item.problem(rule, field, false, message));
    }
}
