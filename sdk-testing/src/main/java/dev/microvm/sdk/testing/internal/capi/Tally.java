package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * The counters and conditions that control planes, pools and MachineSets all report about their machines.
 *
 * @param nodesReady the older count of ready machines, which is read from the Nodes themselves
 * @param upToDate the machines whose own {@code UpToDate} condition is true
 * @param updated the older count of the same, which the owner works out from its spec and so can be ahead
 */
record Tally(int desired, int replicas, int nodesReady, int ready, int available, int upToDate, int updated) {
    static Tally of(CapiObject owner, List<CapiObject> machines, int updated, boolean reachable) {
        return new Tally(
                desiredBy(owner),
                machines.size(),
                reachable ? count(machines, "NodeReady") : 0,
                count(machines, "Ready"),
                count(machines, "Available"),
                count(machines, "UpToDate"),
                updated);
    }

    /** Sums what a pool's MachineSets last reported, which can be behind the machines, as it is on a real cluster. */
    static Tally ofSets(CapiObject pool, List<CapiObject> sets, Predicate<CapiObject> isCurrent) {
        return new Tally(
                desiredBy(pool),
                sum(sets, CapiObject::reportedReplicas),
                sum(sets, StatusField.LEGACY_READY_REPLICAS),
                sum(sets, StatusField.READY_REPLICAS),
                sum(sets, StatusField.AVAILABLE_REPLICAS),
                sum(sets, StatusField.UP_TO_DATE_REPLICAS),
                sum(sets.stream().filter(isCurrent).toList(), CapiObject::reportedReplicas));
    }

    /** Writes {@code MachinesReady} and {@code MachinesUpToDate}, with a role in front on a Cluster. */
    static void reportMachines(Draft draft, String role, List<CapiObject> machines) {
        List<CapiObject> judged = machines.stream()
                .filter(machine -> !machine.condition("UpToDate").isEmpty())
                .toList();
        draft.condition(role + "MachinesReady", ConditionSummaries.all(machines, "Ready", "NoReplicas"))
                .condition(role + "MachinesUpToDate", ConditionSummaries.all(judged, "UpToDate", "NoReplicas"));
    }

    /** Writes the older {@code MachinesReady}, as soon as a machine has reported. */
    static void reportLegacyReadiness(Draft draft, List<CapiObject> machines) {
        List<Outcome> reported = machines.stream()
                .flatMap(machine -> Outcome.of(machine, "Ready").map(ready -> ready.at(machine)).stream())
                .toList();
        String progress = reported.stream().filter(Outcome::holds).count() + " of " + machines.size() + " completed";
        reported.stream()
                .reduce(Outcome::graver)
                .ifPresent(gravest -> draft.legacyCondition("MachinesReady", gravest.withMessage(progress)));
    }

    /** Writes the status. {@code blockers} says why no machine is being added or removed. */
    void report(Draft draft, Map<String, ?> selector, List<CapiObject> machines, List<String> blockers) {
        draft.set(StatusField.REPLICAS, replicas)
                .set(
                        StatusField.SELECTOR,
                        new TreeMap<>(selector)
                                .entrySet().stream()
                                        .map(term -> term.getKey() + "=" + term.getValue())
                                        .collect(Collectors.joining(",")))
                .set(StatusField.READY_REPLICAS, ready)
                .set(StatusField.AVAILABLE_REPLICAS, available)
                .set(StatusField.UP_TO_DATE_REPLICAS, upToDate)
                .set(StatusField.LEGACY_READY_REPLICAS, nodesReady)
                .condition("Remediating", Remediation.summary(machines))
                .condition("ScalingUp", scaling("ScalingUp", replicas < desired, "up", blockers))
                .condition("ScalingDown", scaling("ScalingDown", replicas > desired, "down", blockers));
        reportMachines(draft, "", machines);
    }

    /** Writes what control planes and pools have beyond a MachineSet. */
    void reportRollout(Draft draft, List<CapiObject> machines) {
        List<ConditionValue> outdated = machines.stream()
                .flatMap(machine -> ConditionValue.of(machine, "UpToDate").stream())
                .filter(ConditionValue::fails)
                .toList();
        String reasons = outdated.stream()
                .flatMap(condition -> condition.message().lines())
                .distinct()
                .collect(Collectors.joining("\n"));
        draft.set(StatusField.LEGACY_UPDATED_REPLICAS, updated)
                .set(StatusField.LEGACY_UNAVAILABLE_REPLICAS, Math.max(0, Math.max(desired, replicas) - nodesReady))
                .condition(
                        "RollingOut",
                        outdated.isEmpty()
                                ? ConditionValue.whether(false, "RollingOut")
                                : ConditionValue.isTrue("RollingOut")
                                        .withMessage("Rolling out " + outdated.size() + " not up-to-date replicas\n"
                                                + reasons));
    }

    /**
     * Writes the older {@code Resized}. Once it has failed, it stays as it is until all machines are there and ready.
     *
     * @param before how many machines there were when the pass began
     */
    void reportResized(Draft draft, String subject, int before, boolean allReady) {
        if (before != desired) {
            draft.legacyCondition(
                    "Resized",
                    Outcome.warning(
                            before < desired ? "ScalingUp" : "ScalingDown",
                            "Scaling " + (before < desired ? "up " : "down ") + subject + " to " + desired
                                    + " replicas (actual " + before + ")"));
        } else if (allReady) {
            draft.legacyCondition("Resized", Outcome.FINE);
        }
    }

    /** Returns the {@code Deleting} condition, which has these reasons while machines are left and afterwards. */
    ConditionValue deleting(CapiObject owner, String during, String after) {
        if (!owner.isDeleting()) {
            return ConditionValue.whether(false, "Deleting");
        }
        return replicas > 0
                ? ConditionValue.isTrue(during).withMessage("Deleting " + ConditionSummaries.count(replicas, "Machine"))
                : ConditionValue.isTrue(after).withMessage("Deletion completed");
    }

    static int sum(List<CapiObject> groups, ApiField field) {
        return sum(groups, group -> group.count(field));
    }

    static int sum(List<CapiObject> groups, ToIntFunction<CapiObject> count) {
        return groups.stream().mapToInt(count).sum();
    }

    private ConditionValue scaling(String type, boolean holds, String direction, List<String> blockers) {
        if (!holds) {
            return ConditionValue.whether(false, type);
        }
        return ConditionValue.isTrue(type)
                .withMessage("Scaling " + direction + " from " + replicas + " to " + desired + " replicas"
                        + (blockers.isEmpty() ? "" : " is blocked because:\n* " + String.join("\n* ", blockers)));
    }

    private static int desiredBy(CapiObject owner) {
        return owner.isDeleting() ? 0 : owner.desiredReplicas();
    }

    private static int count(List<CapiObject> machines, String type) {
        return (int) machines.stream().filter(machine -> machine.holds(type)).count();
    }
}
