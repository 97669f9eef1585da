package dev.microvm.sdk.model.internal.clusterapi.view;

import java.time.Duration;

/** What a MachineHealthCheck does about a machine. */
public record HealthCheckView(CapiObject object) {
    /** Tells whether this check will eventually request the replacement of a machine whose microVM has failed. */
    public boolean willReplace(MachineView machine) {
        // Starting machines count against the limit too, so it is final only once this machine has failed the check.
        boolean overLimit = Condition.of(object, "RemediationAllowed").isFalse()
                && machine.healthCheck().isFalse();
        return !object.isPaused()
                && !object.isDeleting()
                && object.selects(machine.object())
                && notices(machine)
                && !overLimit;
    }

    private boolean notices(MachineView machine) {

        if (machine.hasLostNode()
                || machine.object().phase().equals("Failed")
                || !object.trees(HealthCheckField.MACHINE_CONDITIONS).isEmpty()) {
            return true;
        }
        if (machine.hasNode()) {
            return !object.trees(HealthCheckField.NODE_CONDITIONS).isEmpty();
        }
        return object.layout()
                .timeout(HealthCheckField.STARTUP_TIMEOUT.in(object.tree()))
                .filter(Duration::isZero)
                .isEmpty();
    }
}
