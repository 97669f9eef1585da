package dev.microvm.sdk.model;

/** The built-in Kubernetes kinds that microVM clusters depend on. Their objects are {@link Unstructured}. */
public final class ResourceTypes {
    /** Namespaces. */
    public static final ResourceType<Unstructured> NAMESPACE =
            ResourceType.of("v1", "Namespace", "namespaces").clusterScoped();

    /** Secrets. */
    public static final ResourceType<Unstructured> SECRET = ResourceType.of("v1", "Secret", "secrets");

    /** ConfigMaps. */
    public static final ResourceType<Unstructured> CONFIG_MAP = ResourceType.of("v1", "ConfigMap", "configmaps");

    /** Events of the core group. */
    public static final ResourceType<Unstructured> EVENT = ResourceType.of("v1", "Event", "events");

    /** Nodes. A cluster's machines are Nodes in its own API server, not in the management cluster's. */
    public static final ResourceType<Unstructured> NODE =
            ResourceType.of("v1", "Node", "nodes").clusterScoped();

    /** Pods. */
    public static final ResourceType<Unstructured> POD = ResourceType.of("v1", "Pod", "pods");

    /** Deployments. */
    public static final ResourceType<Unstructured> DEPLOYMENT = ResourceType.of("apps/v1", "Deployment", "deployments");

    /** CustomResourceDefinitions. */
    public static final ResourceType<Unstructured> CUSTOM_RESOURCE_DEFINITION = ResourceType.of(
                    "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions")
            .clusterScoped();

    private ResourceTypes() {}
}
