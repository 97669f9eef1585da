package dev.microvm.sdk.model.internal.validation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Collects the problems of one run, up to a number for each rule and severity that no reader would get through. */
public final class Problems {
    private static final int MOST_OF_A_KIND = 1000;

    private final Predicate<Problem> wanted;
    private final List<Problem> kept = new ArrayList<>();
    private final Map<String, Integer> errors = new HashMap<>();
    private final Map<String, Integer> warnings = new HashMap<>();

    public Problems(Predicate<Problem> wanted) {
        this.wanted = wanted;
    }

    public void add(Problem problem) {
        if (hasEnough(problem.rule(), problem.certain()) || !wanted.test(problem)) {
            return;
        }
        int count = (problem.certain() ? errors : warnings).merge(problem.rule().id(), 1, Integer::sum);
        kept.add(
                count < MOST_OF_A_KIND
                        ? problem
                        : problem.withNote(" (any further findings of this rule are left out)"));
    }

    public List<Problem> all() {
        return List.copyOf(kept);
    }

    boolean hasEnough(RuleInfo rule, boolean certain) {
        return (certain ? errors : warnings).getOrDefault(rule.id(), 0) >= MOST_OF_A_KIND;
    }
}
