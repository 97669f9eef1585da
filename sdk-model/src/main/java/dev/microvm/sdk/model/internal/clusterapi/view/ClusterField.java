package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;

/** The fields of a Cluster. */
public final class ClusterField {

    public static final ApiField PAUSED = ApiField.of("spec.paused", CLUSTER, DEPLOYMENT);
    public static final ApiField TOPOLOGY = ApiField.of("spec.topology", CLUSTER);
    public static final ApiField INFRASTRUCTURE_REF = ApiField.of("spec.infrastructureRef", CLUSTER);
    public static final ApiField CONTROL_PLANE_REF = ApiField.of("spec.controlPlaneRef", CLUSTER);
    public static final ApiField POD_CIDRS = ApiField.of("spec.clusterNetwork.pods.cidrBlocks", CLUSTER);
    public static final ApiField SERVICE_CIDRS = ApiField.of("spec.clusterNetwork.services.cidrBlocks", CLUSTER);
    public static final ApiField SERVICE_DOMAIN = ApiField.of("spec.clusterNetwork.serviceDomain", CLUSTER);
    public static final ApiField ENDPOINT = ApiField.of("spec.controlPlaneEndpoint", CLUSTER, MICROVM_CLUSTER);
    public static final ApiField ENDPOINT_HOST = ENDPOINT.child("host");
    public static final ApiField ENDPOINT_PORT = ENDPOINT.child("port");

    /** The Cluster's name, in the objects that have it in their spec. */
    public static final ApiField NAME_IN_MEMBER =
            ApiField.of("spec.clusterName", DEPLOYMENT, MACHINE_SET, MACHINE, HEALTH_CHECK);

    private ClusterField() {}
}
