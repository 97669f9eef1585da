package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The counters and conditions that control planes, pools and MachineSets all report about their machines. */
record Tally(int desired, int replicas, int nodesReady, int ready, int available, int upToDate) {
    static Tally of(CapiObject owner, List<CapiObject> machines, Predicate<CapiObject> isUpToDate) {
        return new Tally(
                owner.isDeleting() ? 0 : owner.desiredReplicas(),
                machines.size(),
                count(machines, machine -> machine.holds("NodeReady")),
                count(machines, machine -> machine.holds("Ready")),
                count(machines, machine -> machine.holds("Available")),
                count(machines, isUpToDate));
    }

    /** Sums what a pool's MachineSets last reported, which can be behind the machines, as it is on a real cluster. */
    static Tally sum(CapiObject pool, List<CapiObject> sets, Predicate<CapiObject> isCurrent) {
        ToIntFunction<CapiObject> replicas =
                set -> (int) set.tree().integer("status", "replicas").orElse(0);
        return new Tally(
                pool.isDeleting() ? 0 : pool.desiredReplicas(),
                sets.stream().mapToInt(replicas).sum(),
                sum(sets, StatusField.LEGACY_READY_REPLICAS),
                sum(sets, StatusField.READY_REPLICAS),
                sum(sets, StatusField.AVAILABLE_REPLICAS),
                sets.stream().filter(isCurrent).mapToInt(replicas).sum());
    }

    /** Writes the status. {@code heldBack} says why machines that are missing are not being made. */
    void report(Draft draft, Map<String, ?> selector, String heldBack) {
        draft.status("replicas", replicas)
                .status(
                        "selector",
                        new TreeMap<>(selector)
                                .entrySet().stream()
                                        .map(term -> term.getKey() + "=" + term.getValue())
                                        .collect(Collectors.joining(",")))
                .status(StatusField.READY_REPLICAS, ready)
                .status(StatusField.AVAILABLE_REPLICAS, available)
                .status(StatusField.UP_TO_DATE_REPLICAS, upToDate)
                .status(StatusField.LEGACY_READY_REPLICAS, nodesReady)
                .condition("MachinesReady", ready == replicas, ready == replicas ? "Ready" : "NotReady", "")
                .condition(
                        "MachinesUpToDate", upToDate == replicas, upToDate == replicas ? "UpToDate" : "NotUpToDate", "")
                .condition("Remediating", false)
                .condition("Deleting", draft.object().isDeleting());
        scaling(
                draft,
                "ScalingUp",
                replicas < desired,
                "up",
                heldBack.isEmpty() ? "" : " is blocked because:\n* " + heldBack);
        scaling(draft, "ScalingDown", replicas > desired, "down", "");
    }

    /** Writes what control planes and pools have beyond a MachineSet. */
    void reportRollout(Draft draft) {
        draft.status(StatusField.LEGACY_UPDATED_REPLICAS, upToDate)
                .status(StatusField.LEGACY_UNAVAILABLE_REPLICAS, Math.max(0, Math.max(desired, replicas) - nodesReady))
                .condition("RollingOut", upToDate < replicas);
    }

    Outcome resized() {
        return Outcome.warning(
                        replicas < desired ? "ScalingUp" : "ScalingDown",
                        "Scaling to " + desired + " replicas (actual " + replicas + ")")
                .unless(replicas == desired);
    }

    private void scaling(Draft draft, String type, boolean holds, String direction, String more) {
        if (holds) {
            draft.condition(
                    type,
                    true,
                    type,
                    "Scaling " + direction + " from " + replicas + " to " + desired + " replicas" + more);
        } else {
            draft.condition(type, false);
        }
    }

    private static int count(List<CapiObject> machines, Predicate<CapiObject> test) {
        return (int) machines.stream().filter(test).count();
    }

    private static int sum(List<CapiObject> sets, StatusField field) {
        return sets.stream().mapToInt(set -> set.count(field)).sum();
    }
}
