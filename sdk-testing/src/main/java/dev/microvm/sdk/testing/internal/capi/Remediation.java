package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import java.util.List;

/** How a MachineSet or a control plane deals with the machines that a health check has handed to it. */
record Remediation(Api api) {
    static final String TYPE = "OwnerRemediated";

    /** Returns the machines that wait for their owner to delete them. */
    static List<CapiObject> waiting(List<CapiObject> machines) {
        return machines.stream()
                .filter(machine -> isHandedOver(machine) && !machine.isDeleting())
                .toList();
    }

    /** Returns the {@code Remediating} condition of whatever these machines belong to. */
    static ConditionValue summary(List<CapiObject> machines) {
        List<CapiObject> marked =
                machines.stream().filter(Remediation::isHandedOver).toList();
        return ConditionValue.whether(!marked.isEmpty(), "Remediating")
                .withMessage(ConditionSummaries.list(
                        marked, machine -> machine.condition(TYPE).string("message")));
    }

    /** Deletes a machine, which its owner then replaces as it would any other that is missing. */
    void delete(CapiObject machine, Outcome legacy) {
        api.edit(machine)
                .condition(TYPE, ConditionValue.isFalse("MachineDeleting", "Machine is deleting"))
                .legacyCondition(TYPE, legacy)
                .save();
        api.delete(machine);
    }

    /** Says on a machine why it stays. */
    void decline(CapiObject machine, String reason, String message) {
        api.edit(machine)
                .condition(TYPE, ConditionValue.isFalse(reason, message))
                .save();
    }

    private static boolean isHandedOver(CapiObject machine) {
        return ConditionValue.fails(machine, TYPE) && ConditionValue.fails(machine, HealthCheckController.SUCCEEDED);
    }
}
