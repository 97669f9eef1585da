package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Ownership;
import java.util.List;

/** Counts the healthy machines that a MachineHealthCheck selects. It replaces none. */
record HealthCheckController(Api api) implements Controller {
    @Override
    public void reconcile(Draft draft) {
        CapiObject cluster =
                api.store().get(Kind.CLUSTER, draft.object(), draft.object().clusterName());
        if (Pauses.holds(draft, cluster)) {
            return;
        }
        draft.joinCluster(cluster, Ownership.PLAIN).saveSpec();
        List<CapiObject> targets = Selection.of(
                draft.object().tree().tree("spec", "selector"), api.store().inCluster(Kind.MACHINE, cluster));
        draft.status("expectedMachines", targets.size())
                .status(
                        "currentHealthy",
                        targets.stream()
                                .filter(machine -> machine.holds("NodeHealthy"))
                                .count())
                .observed();
        if (targets.isEmpty()) {
            draft.remove("status", "targets");
        } else {
            draft.status("targets", targets.stream().map(CapiObject::name).toList());
        }
    }
}
