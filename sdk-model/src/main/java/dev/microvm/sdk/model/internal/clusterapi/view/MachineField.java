package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_MACHINE;

/** The fields of a Machine's spec, in a Machine and in the template of whatever makes one. */
public final class MachineField {

    public static final ApiField SPEC =
            ApiField.of("spec", MACHINE).or(ApiField.of("spec.template.spec", DEPLOYMENT, MACHINE_SET));

    /** A control plane's template has only some of the fields, and v1beta1 has them without a spec around them. */
    private static final ApiField SPEC_OF_ANY =
            SPEC.or(ApiField.of("spec.machineTemplate", "spec.machineTemplate.spec", CONTROL_PLANE));

    public static final ApiField CLUSTER_NAME = SPEC.child("clusterName");
    public static final ApiField VERSION = SPEC.child("version").or(ApiField.of("spec.version", CONTROL_PLANE));
    public static final ApiField FAILURE_DOMAIN = SPEC.child("failureDomain");
    public static final ApiField PROVIDER_ID = ApiField.of("spec.providerID", MACHINE, MICROVM_MACHINE);
    public static final ApiField INFRASTRUCTURE_REF = SPEC_OF_ANY.child("infrastructureRef");
    public static final ApiField INFRASTRUCTURE_KIND = INFRASTRUCTURE_REF.child("kind");
    public static final ApiField BOOTSTRAP_REF = SPEC.child("bootstrap.configRef");
    public static final ApiField BOOTSTRAP_KIND = BOOTSTRAP_REF.child("kind");
    public static final ApiField BOOTSTRAP_NAME = BOOTSTRAP_REF.child("name");
    public static final ApiField BOOTSTRAP_SECRET = SPEC.child("bootstrap.dataSecretName");
    public static final ApiField DELETION = SPEC_OF_ANY.child("deletion").onlyIn(Layout.V1BETA2);
    public static final ApiField DRAIN_TIMEOUT = timeout("nodeDrainTimeout");
    public static final ApiField VOLUME_DETACH_TIMEOUT = timeout("nodeVolumeDetachTimeout");
    public static final ApiField NODE_DELETION_TIMEOUT = timeout("nodeDeletionTimeout");

    private static ApiField timeout(String name) {
        return SPEC_OF_ANY.child(name, "deletion." + name + "Seconds");
    }

    private MachineField() {}
}
