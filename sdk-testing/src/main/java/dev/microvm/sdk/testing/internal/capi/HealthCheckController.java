package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Condition;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.Ownership;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Marks the machines that fail a MachineHealthCheck, and hands them to their owners to be replaced. */
record HealthCheckController(Api api, Workloads workloads) implements Controller {
    static final String SUCCEEDED = "HealthCheckSucceeded";
    private static final String SKIP = "cluster.x-k8s.io/skip-remediation";

    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        draft.joinCluster(cluster, Ownership.PLAIN).saveSpec();
        if (workloads.connectionTo(cluster).isLost()) {
            return;
        }
        List<CapiObject> targets = Selection.of(
                        draft.object().tree().tree("spec", "selector"),
                        api.store().inCluster(Kind.MACHINE, cluster))
                .stream()
                .filter(machine -> !machine.isPaused() && !machine.hasAnnotation(SKIP))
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
        draft.status("expectedMachines", targets.size())
                .status("currentHealthy", healthy)
                .status("remediationsAllowed", headroom.orElse(0))
                .condition(
                        "RemediationAllowed",
                        allowed.holds() ? Condition.isTrue("RemediationAllowed") : allowed.mirrored())
                .legacyCondition("RemediationAllowed", allowed)
                .observed();
        if (targets.isEmpty()) {
            draft.remove("status", "targets");
        } else {
            draft.status("targets", targets.stream().map(CapiObject::name).toList());
        }
    }

    private void mark(CapiObject machine, HealthRules.Verdict verdict, boolean handsOver) {
        Draft edit = api.edit(machine)
                .condition(SUCCEEDED, verdict.condition())
                .legacyCondition(SUCCEEDED, verdict.legacy());
        if (handsOver
                && verdict.condition().fails()
                && machine.condition(Remediation.TYPE).isEmpty()) {
            edit.condition(Remediation.TYPE, Condition.isFalse("WaitingForRemediation", "Waiting for remediation"))
                    .legacyCondition(Remediation.TYPE, Outcome.warning("WaitingForRemediation", ""));
        }
        edit.save();
    }
}
