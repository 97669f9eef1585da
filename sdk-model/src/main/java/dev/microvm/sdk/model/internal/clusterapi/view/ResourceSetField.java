package dev.microvm.sdk.model.internal.clusterapi.view;

/** The fields of a ClusterResourceSet. */
public final class ResourceSetField {

    public static final ApiField CLUSTER_SELECTOR = ApiField.of("spec.clusterSelector", Kind.RESOURCE_SET);
    public static final ApiField RESOURCES = ApiField.of("spec.resources", Kind.RESOURCE_SET);
    public static final ApiField STRATEGY = ApiField.of("spec.strategy", Kind.RESOURCE_SET);

    private ResourceSetField() {}
}
