package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Marks the machines that fail a MachineHealthCheck, and hands them to their owners to be replaced. */
record HealthCheckController(Api api, Workloads workloads) implements Controller {
    static final String SUCCEEDED = "HealthCheckSucceeded";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        draft.joinCluster(cluster, OwnerRole.PLAIN).saveSpec();
        if (workloads.connectionTo(cluster).isLost()) {
            return;
        }
        List<CapiObject> targets = Selection.of(
                        draft.object().tree(HealthCheckField.SELECTOR),
                        api.store().inCluster(Kind.MACHINE, cluster))
                .stream()
                .filter(machine -> !machine.isPaused() && !machine.hasAnnotation(Keys.SKIP_REMEDIATION))
                .toList();
        HealthRules rules = new HealthRules(api, draft.object(), cluster);
        Map<CapiObject, HealthRules.Verdict> verdicts = new LinkedHashMap<>();
        targets.stream()
                .filter(machine -> !machine.isDeleting())
                .forEach(machine -> rules.judge(machine).ifPresent(verdict -> verdicts.put(machine, verdict)));
        int healthy = (int) verdicts.values().stream()
                .filter(verdict -> verdict.condition().holds())
                .count();
        OptionalInt headroom = rules.headroom(targets.size(), targets.size() - healthy);
        verdicts.forEach(
                (machine, verdict) -> mark(machine, verdict, headroom.isPresent() && !rules.remediatesExternally()));

        Outcome allowed = headroom.isPresent()
                ? Outcome.FINE
                : Outcome.warning("TooManyUnhealthy", rules.refusal(targets.size(), verdicts.size() - healthy));
        draft.set(HealthCheckField.EXPECTED_MACHINES, targets.size())
                .set(HealthCheckField.CURRENT_HEALTHY, healthy)
                .set(HealthCheckField.REMEDIATIONS_ALLOWED, headroom.orElse(0))
                .condition(
                        "RemediationAllowed",
                        allowed.holds() ? ConditionValue.isTrue("RemediationAllowed") : allowed.mirrored())
                .legacyCondition("RemediationAllowed", allowed)
                .observed();
        if (targets.isEmpty()) {
            draft.remove(HealthCheckField.TARGETS);
        } else {
            draft.set(
                    HealthCheckField.TARGETS,
                    targets.stream().map(CapiObject::name).toList());
        }
    }

    private void mark(CapiObject machine, HealthRules.Verdict verdict, boolean handsOver) {
        Draft edit = api.edit(machine)
                .condition(SUCCEEDED, verdict.condition())
                .legacyCondition(SUCCEEDED, verdict.legacy());
        if (handsOver
                && verdict.condition().fails()
                && machine.condition(Remediation.TYPE).isEmpty()) {
            edit.condition(Remediation.TYPE, ConditionValue.isFalse("WaitingForRemediation", "Waiting for remediation"))
                    .legacyCondition(Remediation.TYPE, Outcome.warning("WaitingForRemediation", ""));
        }
        edit.save();
    }
}
