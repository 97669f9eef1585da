package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_TEMPLATE;

/** The provider's fields, for setting one or reporting its path. Use the generated models to read a whole spec. */
public final class ProviderField {

    public static final ApiField HOSTS = ApiField.of("spec.placement.staticPool.hosts", MICROVM_CLUSTER);
    public static final ApiField TOKEN_SECRET =
            ApiField.of("spec.placement.staticPool.basicAuthSecret", MICROVM_CLUSTER);
    public static final ApiField TLS_SECRET = ApiField.of("spec.tlsSecretRef", MICROVM_CLUSTER);
    public static final ApiField SSH_KEYS = ApiField.of("spec.sshPublicKeys", MICROVM_CLUSTER);
    public static final ApiField PROXY = ApiField.of("spec.microvmProxy", MICROVM_CLUSTER);
    public static final ApiField PROXY_URL = PROXY.child("endpoint");

    public static final ApiField MACHINE_SPEC =
            ApiField.of("spec", MICROVM_MACHINE).or(ApiField.of("spec.template.spec", MICROVM_TEMPLATE));
    public static final ApiField LABELS = MACHINE_SPEC.child("labels");

    /** Only release v0.4.0 has this field. */
    public static final ApiField FAILURE_DOMAIN = MACHINE_SPEC.child("failureDomain");

    public static final ApiField READY = ApiField.of("status.ready", MICROVM_CLUSTER, MICROVM_MACHINE);
    public static final ApiField VM_STATE = ApiField.of("status.vmState", MICROVM_MACHINE);

    private ProviderField() {}
}
