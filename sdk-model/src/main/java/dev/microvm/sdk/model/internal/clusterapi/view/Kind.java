package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds that a cluster is made of, whichever version of Cluster API serves them. */
public enum Kind {
    CLUSTER("Cluster", "cluster.x-k8s.io"),
    CONTROL_PLANE("KubeadmControlPlane", "controlplane.cluster.x-k8s.io"),
    DEPLOYMENT("MachineDeployment", "cluster.x-k8s.io"),
    MACHINE_SET("MachineSet", "cluster.x-k8s.io"),
    MACHINE("Machine", "cluster.x-k8s.io"),
    HEALTH_CHECK("MachineHealthCheck", "cluster.x-k8s.io"),
    CONFIG("KubeadmConfig", "bootstrap.cluster.x-k8s.io"),
    CONFIG_TEMPLATE("KubeadmConfigTemplate", "bootstrap.cluster.x-k8s.io"),
    RESOURCE_SET("ClusterResourceSet", "addons.cluster.x-k8s.io"),
    MICROVM_CLUSTER("MicrovmCluster", Kind.PROVIDER_GROUP),
    MICROVM_MACHINE("MicrovmMachine", Kind.PROVIDER_GROUP),
    MICROVM_TEMPLATE("MicrovmMachineTemplate", Kind.PROVIDER_GROUP),
    SECRET("Secret", ""),
    CONFIG_MAP("ConfigMap", "");

    private static final String PROVIDER_GROUP = "infrastructure.cluster.x-k8s.io";
    private static final Map<String, Kind> BY_NAME =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(Kind::kind, each -> each));

    private final String kind;
    private final String group;

    Kind(String kind, String group) {
        this.kind = kind;
        this.group = group;
    }

    /** Returns the constant for a name such as {@code MachineDeployment}. */
    public static Optional<Kind> named(String kind) {
        return Optional.ofNullable(BY_NAME.get(kind));
    }

    public String kind() {
        return kind;
    }

    public String group() {
        return group;
    }

    /** Tells whether this comes with the kubeadm providers, which a server with other providers may lack. */
    public boolean isKubeadm() {
        return this == CONTROL_PLANE || this == CONFIG || this == CONFIG_TEMPLATE;
    }

    public String apiVersion(Layout layout) {
        if (group.isEmpty()) {
            return "v1";
        }
        return group + "/"
                + (group.equals(PROVIDER_GROUP) ? "v1alpha1" : layout.version().value());
    }

    /** Returns an object that has nothing but its type. */
    public CapiObject blank(Layout layout) {
        return new CapiObject(Tree.of("apiVersion", apiVersion(layout), "kind", kind));
    }

    public ResourceType<Unstructured> type(Layout layout) {
        return ResourceType.of(apiVersion(layout), kind, kind.toLowerCase(Locale.ROOT) + "s");
    }

    /** Returns a reference, for a spec, to an object of this kind in the same namespace. */
    public Tree reference(Layout layout, String name) {
        return Tree.of(
                layout.groupKey(), layout == Layout.V1BETA1 ? apiVersion(layout) : group, "kind", kind, "name", name);
    }

    /** Tells whether every provider of Cluster API adds its own kinds to this group. */
    public static boolean isGroupOfProviders(String group) {
        return Stream.of(MICROVM_CLUSTER, CONTROL_PLANE, CONFIG)
                .anyMatch(kind -> kind.group().equals(group));
    }
}
