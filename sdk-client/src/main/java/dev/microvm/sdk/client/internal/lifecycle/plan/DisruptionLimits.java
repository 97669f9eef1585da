package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Checks a plan against the caller's limits on replaced and deleted machines. */
public final class DisruptionLimits {
    private DisruptionLimits() {}

    public static void require(Plan plan, ApplyOptions options, String subject) {
        List<Violation> violations = new ArrayList<>();
        check("maxMachinesReplaced", "replace", plan.machinesReplaced(), options.maxMachinesReplaced(), violations);
        check("maxMachinesDeleted", "delete", plan.machinesDeleted(), options.maxMachinesDeleted(), violations);
        options.reviewedPlan().ifPresent(reviewed -> {
            for (Disruption now : plan.disruptions()) {
                if (reviewed.disruptions().stream().noneMatch(then -> covers(then, now))) {
                    violations.add(violation("reviewedPlan", "it did not have " + now));
                }
            }
        });
        if (!violations.isEmpty()) {
            throw new InvalidException(
                    Summaries.of(
                            "Applying " + subject + " would take more machines than allowed " + plan.disruptions(),
                            violations.stream().map(Violation::toString).toList()),
                    violations);
        }
    }

    private static void check(String option, String verb, int machines, OptionalInt most, List<Violation> violations) {
        if (machines > most.orElse(machines)) {
            violations.add(violation(
                    option, "the plan would " + verb + " " + machines + ", and the limit is " + most.getAsInt()));
        }
    }

    private static boolean covers(Disruption reviewed, Disruption now) {
        return reviewed.pool().equals(now.pool())
                && reviewed.machinesReplaced() >= now.machinesReplaced()
                && reviewed.machinesDeleted() >= now.machinesDeleted();
    }

    private static Violation violation(String option, String message) {
        return Violation.of(option, "disruption", message);
    }
}
