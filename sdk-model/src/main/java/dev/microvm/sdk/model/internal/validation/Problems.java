package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.document.yaml.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Collects the problems of one run, up to a generous limit for each rule and severity. */
public final class Problems {
    private final Predicate<Problem> wanted;
    private final List<Problem> kept;
    private final Map<String, Integer> errors;
    private final Map<String, Integer> warnings;

    public Problems(Predicate<Problem> wanted) {
        this(wanted, new ArrayList<>(), new HashMap<>(), new HashMap<>());
    }

    private Problems(
            Predicate<Problem> wanted, List<Problem> kept, Map<String, Integer> errors, Map<String, Integer> warnings) {
        this.wanted = wanted;
        this.kept = kept;
        this.errors = errors;
        this.warnings = warnings;
    }

    /** Returns a view that adds to these problems, through another filter first. */
    public Problems only(Predicate<Problem> filter) {
        return new Problems(filter.and(wanted), kept, errors, warnings);
    }

    public void add(Problem problem) {
        if (hasEnough(problem.rule(), problem.certain()) || !wanted.test(problem)) {
            return;
        }
        int count = (problem.certain() ? errors : warnings).merge(problem.rule().id(), 1, Integer::sum);
        kept.add(
                count < Limits.MAX_PROBLEMS
                        ? problem
                        : problem.withNote(" (any further findings of this rule are left out)"));
    }

    public List<Problem> all() {
        return List.copyOf(kept);
    }

    boolean hasEnough(RuleInfo rule, boolean certain) {
        return (certain ? errors : warnings).getOrDefault(rule.id(), 0) >= Limits.MAX_PROBLEMS;
    }
}
