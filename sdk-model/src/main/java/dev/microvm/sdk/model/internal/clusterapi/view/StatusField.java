package dev.microvm.sdk.model.internal.clusterapi.view;

import java.util.stream.Stream;

/** A field of a status that the two versions of Cluster API keep in different places. */
public enum StatusField {
    /** Of a Cluster or a Machine. */
    INFRASTRUCTURE_PROVISIONED("infrastructureReady", "initialization.infrastructureProvisioned"),
    /** Of a Cluster. On v1beta1 it needs a Ready node; on v1beta2 only an API that has answered. */
    CONTROL_PLANE_REACHED("controlPlaneReady", "initialization.controlPlaneInitialized"),
    /** Of a control plane. */
    INITIALIZED("initialized", "initialization.controlPlaneInitialized"),
    /** Of a Machine. */
    BOOTSTRAP_DATA_CREATED("bootstrapReady", "initialization.bootstrapDataSecretCreated"),
    /** Of a KubeadmConfig. */
    DATA_SECRET_CREATED("ready", "initialization.dataSecretCreated"),

    CONDITIONS("v1beta2.conditions", "conditions"),
    READY_REPLICAS("v1beta2.readyReplicas", "readyReplicas"),
    AVAILABLE_REPLICAS("v1beta2.availableReplicas", "availableReplicas"),
    UP_TO_DATE_REPLICAS("v1beta2.upToDateReplicas", "upToDateReplicas"),
    CONTROL_PLANE_COUNTS("v1beta2.controlPlane", "controlPlane"),
    WORKER_COUNTS("v1beta2.workers", "workers"),

    LEGACY_CONDITIONS("conditions"),
    LEGACY_READY_REPLICAS("readyReplicas"),
    LEGACY_AVAILABLE_REPLICAS("availableReplicas"),
    LEGACY_UPDATED_REPLICAS("updatedReplicas"),
    LEGACY_UNAVAILABLE_REPLICAS("unavailableReplicas"),
    FAILURE_REASON("failureReason"),
    FAILURE_MESSAGE("failureMessage");

    @SuppressWarnings("ImmutableEnumChecker") // Only copies leave.
    private final String[] v1beta1;

    @SuppressWarnings("ImmutableEnumChecker")
    private final String[] v1beta2;

    StatusField(String legacy) {
        this(legacy, "deprecated.v1beta1." + legacy);
    }

    StatusField(String v1beta1, String v1beta2) {
        this.v1beta1 = keysOf(v1beta1);
        this.v1beta2 = keysOf(v1beta2);
    }

    /** A tree finds an interned key soonest. */
    private static String[] keysOf(String path) {
        return Stream.of(("status." + path).split("\\.", -1))
                .map(String::intern)
                .toArray(String[]::new);
    }

    /** Returns the keys that lead to this field from the root of an object. */
    public String[] path(Layout layout) {
        return (layout == Layout.V1BETA1 ? v1beta1 : v1beta2).clone();
    }
}
