package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_MACHINE;

/** The fields of a status. The legacy ones are those that v1beta2 keeps only for the sake of v1beta1. */
public final class StatusField {

    private static final Kind[] GROUPS = {CONTROL_PLANE, DEPLOYMENT, MACHINE_SET};
    private static final Kind[] ALL = {CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE_SET, MACHINE, HEALTH_CHECK, CONFIG};

    public static final ApiField OBSERVED_GENERATION = ApiField.of("status.observedGeneration", ALL);
    public static final ApiField PHASE = ApiField.of("status.phase", CLUSTER, DEPLOYMENT, MACHINE);
    public static final ApiField FAILURE_DOMAINS = ApiField.of("status.failureDomains", CLUSTER, MICROVM_CLUSTER);
    public static final ApiField REPLICAS = ApiField.of("status.replicas", GROUPS);
    public static final ApiField SELECTOR = ApiField.of("status.selector", GROUPS);
    public static final ApiField VERSION = ApiField.of("status.version", CONTROL_PLANE);
    public static final ApiField CONTROL_PLANE_READY =
            ApiField.of("status.ready", CONTROL_PLANE).onlyIn(Layout.V1BETA1);
    public static final ApiField DATA_SECRET_NAME = ApiField.of("status.dataSecretName", CONFIG);
    public static final ApiField NODE_REF = ApiField.of("status.nodeRef", MACHINE);
    public static final ApiField NODE_NAME = NODE_REF.child("name");
    public static final ApiField NODE_INFO = ApiField.of("status.nodeInfo", MACHINE);
    public static final ApiField KUBELET_VERSION = NODE_INFO.child("kubeletVersion");
    public static final ApiField LAST_UPDATED = ApiField.of("status.lastUpdated", MACHINE);
    public static final ApiField DRAIN_START = ApiField.of("status.deletion.nodeDrainStartTime", MACHINE);

    public static final ApiField INFRASTRUCTURE_PROVISIONED =
            moved("infrastructureReady", "initialization.infrastructureProvisioned", CLUSTER, MACHINE);

    /** On v1beta1 this flag needs a Ready node. On v1beta2 it needs only an API server that has responded. */
    public static final ApiField CONTROL_PLANE_REACHED =
            moved("controlPlaneReady", "initialization.controlPlaneInitialized", CLUSTER);

    public static final ApiField INITIALIZED =
            moved("initialized", "initialization.controlPlaneInitialized", CONTROL_PLANE);
    public static final ApiField BOOTSTRAP_DATA_CREATED =
            moved("bootstrapReady", "initialization.bootstrapDataSecretCreated", MACHINE);
    public static final ApiField DATA_SECRET_CREATED = moved("ready", "initialization.dataSecretCreated", CONFIG);

    public static final ApiField CONDITIONS = newer("conditions", ALL);
    public static final ApiField READY_REPLICAS = newer("readyReplicas", GROUPS);
    public static final ApiField AVAILABLE_REPLICAS = newer("availableReplicas", GROUPS);
    public static final ApiField UP_TO_DATE_REPLICAS = newer("upToDateReplicas", GROUPS);
    public static final ApiField CONTROL_PLANE_COUNTS = newer("controlPlane", CLUSTER);
    public static final ApiField WORKER_COUNTS = newer("workers", CLUSTER);

    public static final ApiField LEGACY_CONDITIONS = legacy("conditions", ALL);
    public static final ApiField LEGACY_READY_REPLICAS = legacy("readyReplicas", GROUPS);
    public static final ApiField LEGACY_AVAILABLE_REPLICAS = legacy("availableReplicas", DEPLOYMENT, MACHINE_SET);
    public static final ApiField LEGACY_UPDATED_REPLICAS = legacy("updatedReplicas", CONTROL_PLANE, DEPLOYMENT);
    public static final ApiField LEGACY_UNAVAILABLE_REPLICAS = legacy("unavailableReplicas", CONTROL_PLANE, DEPLOYMENT);
    public static final ApiField FAILURE_REASON =
            legacy("failureReason", CLUSTER, CONTROL_PLANE, MACHINE, MICROVM_MACHINE);
    public static final ApiField FAILURE_MESSAGE =
            legacy("failureMessage", CLUSTER, CONTROL_PLANE, MACHINE, MICROVM_MACHINE);

    private static ApiField newer(String name, Kind... kinds) {
        return moved("v1beta2." + name, name, kinds);
    }

    private static ApiField legacy(String name, Kind... kinds) {
        return moved(name, "deprecated.v1beta1." + name, kinds);
    }

    private static ApiField moved(String v1beta1, String v1beta2, Kind... kinds) {
        return ApiField.of("status." + v1beta1, "status." + v1beta2, kinds);
    }

    private StatusField() {}
}
