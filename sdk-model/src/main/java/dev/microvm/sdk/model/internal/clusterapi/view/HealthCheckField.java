package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;

/** The fields of a MachineHealthCheck. */
public final class HealthCheckField {

    public static final ApiField SELECTOR = spec("selector", "selector");
    public static final ApiField STARTUP_TIMEOUT = spec("nodeStartupTimeout", "checks.nodeStartupTimeoutSeconds");
    public static final ApiField NODE_CONDITIONS = spec("unhealthyConditions", "checks.unhealthyNodeConditions");
    public static final ApiField CONDITION_TIMEOUT = NODE_CONDITIONS.item("timeout", "timeoutSeconds");
    public static final ApiField MACHINE_CONDITIONS =
            ApiField.of("spec.checks.unhealthyMachineConditions", HEALTH_CHECK).onlyIn(Layout.V1BETA2);
    public static final ApiField MAX_UNHEALTHY =
            spec("maxUnhealthy", "remediation.triggerIf.unhealthyLessThanOrEqualTo");
    public static final ApiField UNHEALTHY_RANGE = spec("unhealthyRange", "remediation.triggerIf.unhealthyInRange");
    public static final ApiField REMEDIATION_TEMPLATE = spec("remediationTemplate", "remediation.templateRef");

    public static final ApiField EXPECTED_MACHINES = ApiField.of("status.expectedMachines", HEALTH_CHECK);
    public static final ApiField CURRENT_HEALTHY = ApiField.of("status.currentHealthy", HEALTH_CHECK);
    public static final ApiField REMEDIATIONS_ALLOWED = ApiField.of("status.remediationsAllowed", HEALTH_CHECK);
    public static final ApiField TARGETS = ApiField.of("status.targets", HEALTH_CHECK);

    private static ApiField spec(String v1beta1, String v1beta2) {
        return ApiField.of("spec." + v1beta1, "spec." + v1beta2, HEALTH_CHECK);
    }

    private HealthCheckField() {}
}
