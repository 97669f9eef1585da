package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes a deleted Machine through its hooks, its drain and the deletion of its parts, as far as it can go now. */
record MachineDeletion(Api api, Workloads workloads, Draft draft, CapiObject cluster) {
    static final String PRE_TERMINATE_HOOK = "pre-terminate.delete.hook.machine.cluster.x-k8s.io";
    private static final String PRE_DRAIN_HOOK = "pre-drain.delete.hook.machine.cluster.x-k8s.io";

    /** Returns the stage at which the deletion waits, as the Machine's {@code Deleting} condition, unless it is done. */
    Optional<ConditionValue> advance() {
        CapiObject machine = draft.object();
        Optional<ConditionValue> beforeTermination = leavesNodeAlone(machine)
                ? Optional.empty()
                : awaitHooks(PRE_DRAIN_HOOK, "PreDrain", "pre-drain").or(this::drain);
        return beforeTermination
                .or(() -> awaitHooks(PRE_TERMINATE_HOOK, "PreTerminate", "pre-terminate"))
                .or(() -> delete(Kind.MICROVM_MACHINE, machine.infrastructureName(), "Infrastructure"))
                .or(() -> delete(Kind.CONFIG, machine.bootstrapName(), "Bootstrap"));
    }

    /**
     * Tells whether the drain is skipped: the machine has no Node, or the cluster or its whole control plane is being
     * deleted.
     */
    private boolean leavesNodeAlone(CapiObject machine) {
        return machine.nodeName().isEmpty()
                || cluster.isDeleting()
                || workloads.controlPlaneMachines(cluster).stream().allMatch(CapiObject::isDeleting);
    }

    private Optional<ConditionValue> awaitHooks(String prefix, String name, String words) {
        String hooks = draft.object().tree().tree("metadata", "annotations").keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .sorted()
                .collect(Collectors.joining(","));
        draft.legacyCondition(
                name + "DeleteHookSucceeded",
                Outcome.waiting("WaitingExternalHook").unless(hooks.isEmpty()));
        return hooks.isEmpty()
                ? Optional.empty()
                : stage(
                        "WaitingFor" + name + "Hook",
                        "Waiting for " + words + " hooks to succeed (hooks: " + hooks + ")");
    }

    private Optional<ConditionValue> drain() {
        CapiObject machine = draft.object();
        boolean drained =
                Outcome.of(machine, "DrainingSucceeded").filter(Outcome::holds).isPresent();
        if (!drained && !machine.hasAnnotation(Keys.SKIP_DRAIN)) {
            Instant start =
                    Timestamps.parse(machine.string(StatusField.DRAIN_START)).orElseGet(api::now);
            draft.set(StatusField.DRAIN_START, start.toString());
            if (!hasTimedOut(machine, start)) {
                Optional<ConditionValue> held = evictPods(machine, start);
                if (held.isPresent()) {
                    return held;
                }
                draft.legacyCondition("DrainingSucceeded", Outcome.FINE);
            }
        }
        draft.legacyCondition("VolumeDetachSucceeded", Outcome.FINE);
        return Optional.empty();
    }

    private Optional<ConditionValue> evictPods(CapiObject machine, Instant start) {
        if (!workloads.isReachable(cluster)) {
            draft.legacyCondition(
                    "DrainingSucceeded",
                    Outcome.warning(
                            "DrainingFailed",
                            "failed to drain Node " + machine.nodeName() + ": " + WorkloadConnection.CLIENT_ERROR));
            return stage("DrainingNode", "Error draining Node, please check controller logs for errors");
        }
        List<Trouble> pods = workloads.troubles().of(cluster, Trouble.Sort.DRAINS_BLOCKED);
        if (pods.isEmpty()
                || machine.isControlPlaneMachine()
                || workloads.troubles().has(machine, Trouble.Sort.NODE_DELETED)) {
            return Optional.empty();
        }
        String message = "Drain not completed yet (started at " + start + "):"
                + pods.stream()
                        .map(pod -> "\n* Pod " + pod.subject()
                                + ": cannot evict pod as it would violate the pod's disruption budget."
                                + " The disruption budget " + pod.detail()
                                + " needs 1 healthy pods and has 1 currently")
                        .collect(Collectors.joining());
        draft.legacyCondition("DrainingSucceeded", Outcome.waiting("Draining").withMessage(message));
        return stage("DrainingNode", message);
    }

    private boolean hasTimedOut(CapiObject machine, Instant start) {
        return Timeouts.ofDrain(machine)
                .filter(limit -> api.timers().hasCome(start.plus(limit), machine))
                .isPresent();
    }

    private Optional<ConditionValue> delete(Kind kind, String name, String role) {
        return api.store().find(kind, cluster, name).flatMap(part -> Parts.delete(api, part, role));
    }

    private static Optional<ConditionValue> stage(String reason, String message) {
        return Optional.of(ConditionValue.isTrue(reason).withMessage(message));
    }
}
