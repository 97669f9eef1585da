package dev.microvm.sdk.model.internal.clusterapi.view;

/** The labels, annotations, finalizers and Secret types that Cluster API and the provider give meaning to. */
public final class Keys {
    public static final String CLUSTER_NAME = "cluster.x-k8s.io/cluster-name";
    public static final String CONTROL_PLANE = "cluster.x-k8s.io/control-plane";
    public static final String CONTROL_PLANE_NAME = "cluster.x-k8s.io/control-plane-name";
    public static final String DEPLOYMENT_NAME = "cluster.x-k8s.io/deployment-name";
    public static final String SET_NAME = "cluster.x-k8s.io/set-name";

    public static final String PAUSED = "cluster.x-k8s.io/paused";
    public static final String DELETE_MACHINE = "cluster.x-k8s.io/delete-machine";
    public static final String SKIP_REMEDIATION = "cluster.x-k8s.io/skip-remediation";
    public static final String CLONED_FROM_NAME = "cluster.x-k8s.io/cloned-from-name";

    public static final String AUTOSCALER_MIN = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
    public static final String AUTOSCALER_MAX = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";
    public static final String SKIP_DRAIN = "machine.cluster.x-k8s.io/exclude-node-draining";
    public static final String SKIP_VOLUME_DETACH = "machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach";

    /** The label that makes {@code clusterctl move} include an object which no Cluster owns. */
    public static final String MOVE = "clusterctl.cluster.x-k8s.io/move";

    /** The SDK's copy of a {@code rolloutAfter} that it has set, which it took from the server's clock. */
    public static final String RESTARTED_AT = "microvm.dev/restarted-at";

    /** The SDK's annotation on a control plane whose endpoint is served from outside, and so needs no kube-vip. */
    public static final String EXTERNAL_LOAD_BALANCER = "microvm.dev/external-load-balancer";

    public static final String CONTROL_PLANE_FINALIZER = "kubeadm.controlplane.cluster.x-k8s.io";
    public static final String DEPLOYMENT_FINALIZER = "cluster.x-k8s.io/machinedeployment";
    public static final String SET_FINALIZER = "cluster.x-k8s.io/machineset";
    public static final String MICROVM_FINALIZER = "microvmmachine.infrastructure.cluster.x-k8s.io";

    public static final String GENERATED_SECRET_TYPE = "cluster.x-k8s.io/secret";
    public static final String RESOURCE_SET_SECRET_TYPE = "addons.cluster.x-k8s.io/resource-set";

    private Keys() {}
}
