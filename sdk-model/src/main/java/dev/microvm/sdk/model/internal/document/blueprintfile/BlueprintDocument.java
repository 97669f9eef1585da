package dev.microvm.sdk.model.internal.document.blueprintfile;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.AutoscalingEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.ControlPlaneEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.HealthCheckEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.NodeEntry;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A blueprint in its file format. It has no field for a token or a key. An absent list or map reads as empty. */
public record BlueprintDocument(
        @Doc(value = "The version of this file format.", required = true, constant = BlueprintDocument.API_VERSION)
        String apiVersion,

        @Doc(value = "The kind of this document.", required = true, constant = BlueprintDocument.KIND)
        String kind,

        @Doc(value = "The Cluster's name, with which every other name begins.", required = true)
        String name,

        @Doc("Where the objects go; by default the client's namespace.") @Nullable
        String namespace,

        @Doc("Labels for every object.") Map<String, String> labels,

        @Doc(value = "The version in the root images, such as v1.33.4.", required = true)
        String kubernetesVersion,

        @Doc(value = "A free address for the API, as host or host:port.", required = true)
        String controlPlaneEndpoint,

        @Doc("Whether something else serves the endpoint, in place of kube-vip.") @Nullable
        Boolean externalLoadBalancer,

        @Doc("The image of kube-vip, v0.9.0 or later.") @Nullable
        String kubeVipImage,

        @Doc("The guest's device that announces the endpoint.") @Nullable
        String kubeVipInterface,

        @Doc(value = "The flintlock hosts.", required = true)
        List<HostEntry> hosts,

        @Doc("The name of an existing Secret with the hosts' tokens.") @Nullable
        String tokenSecret,

        @Doc("The name of an existing Secret with tls.crt, tls.key and ca.crt.") @Nullable
        String tlsSecret,

        @Doc("The HTTP proxy to the hosts, as in http://proxy.example:3128.") @Nullable
        String proxy,

        @Doc(value = "Who may log in.", sameAs = "microvmclusters/sshPublicKeys")
        List<Tree> sshKeys,

        @Doc("The address ranges of pods.") List<String> podCidrs,
        @Doc("The address ranges of Services.") List<String> serviceCidrs,

        @Doc(value = "What the control plane runs on, and pools by default.", required = true)
        MachineEntry machine,

        @Doc("An odd number of control-plane machines; 1 by default.") @Nullable
        Integer controlPlaneReplicas,

        @Doc("What every node gets.") @Nullable NodeEntry node,
        @Doc("The control plane's own settings.") @Nullable ControlPlaneEntry controlPlane,
        @Doc("The pools of workers.") List<PoolEntry> workerPools,

        @Doc("Manifests to apply inside the cluster, such as a CNI.")
        List<AddonEntry> addons,

        @Doc("Further objects of the management cluster, as text.") @Nullable
        String extraObjects,

        @Doc("JSON merge patches for the rendered objects.") List<PatchEntry> patches) {
    public static final String API_VERSION = "microvm.dev/v1";
    public static final String KIND = "ClusterBlueprint";

    /** Tells whether a document is a blueprint, of whichever version. */
    public static boolean is(Resource document) {
        return document.kind().equals(KIND);
    }

    /** The parts of a blueprint that are stored in an annotation of its Cluster. */
    public record Hints(
            @Doc("What every node gets.") @Nullable NodeEntry node,
            @Doc("The patches that were not applied.") List<PatchEntry> patches) {}

    /** One flintlock host. */
    public record HostEntry(
            @Doc(value = "Where flintlock listens, as host:port.", required = true)
            String endpoint,

            @Doc("Whether control-plane machines may run here; true by default.") @Nullable
            Boolean controlPlaneAllowed,

            @Doc("How many vCPUs it has for microVMs.") @Nullable
            Integer vcpu,

            @Doc("How many mebibytes of memory it has for microVMs.") @Nullable
            Integer memoryMb) {}

    /** What a microVM is made of. */
    public record MachineEntry(
            @Doc(value = "The root file system's image, with registry and tag.", required = true)
            String rootImage,

            @Doc(value = "The kernel's image, with registry and tag.", required = true)
            String kernelImage,

            @Doc("The kernel's path in its image; boot/vmlinux by default.") @Nullable
            String kernelFile,

            @Doc("Arguments for the kernel.") Map<String, String> kernelCmdline,

            @Doc(value = "The initial RAM disk.", sameAs = "microvmmachines/initrd") @Nullable
            Tree initrd,

            @Doc("The number of virtual CPUs; 2 by default.") @Nullable
            Integer vcpu,

            @Doc("The memory in mebibytes; 2048 by default.") @Nullable
            Integer memoryMb,

            @Doc("firecracker or cloudhypervisor; by default the host's own.") @Nullable
            String provider,

            @Doc(value = "The disks beside the root.", sameAs = "microvmmachines/volumes")
            List<Tree> volumes,

            @Doc(value = "The network devices; one tap by default.", sameAs = "microvmmachines/networkInterfaces")
            List<Tree> networkInterfaces) {}

    /** A group of identical workers. */
    public record PoolEntry(
            @Doc(value = "The pool's name within the cluster.", required = true)
            String name,

            @Doc(value = "The number of machines.", required = true)
            Integer replicas,

            @Doc("What they run on, in place of the cluster's machine.") @Nullable
            MachineEntry machine,

            @Doc("The endpoint of the one host to run on.") @Nullable
            String host,

            @Doc("What its nodes get in addition to the cluster's node settings.") @Nullable
            NodeEntry node,

            @Doc("The bounds for an autoscaler.") @Nullable AutoscalingEntry autoscaling,

            @Doc("When a failed machine is replaced; {} gives the defaults.") @Nullable
            HealthCheckEntry healthCheck) {}

    /** Manifests for the new cluster. */
    public record AddonEntry(
            @Doc(value = "The add-on's name within the cluster.", required = true)
            String name,

            @Doc(value = "The documents, as text.", required = true)
            String yaml) {}

    /** A change to one rendered object. */
    public record PatchEntry(
            @Doc(value = "The object's kind.", required = true)
            String kind,

            @Doc(value = "The object's name, without a template's hash.", required = true)
            String name,

            @Doc(value = "The one version of Cluster API that this is for: v1beta1 or v1beta2.", pattern = "v1beta[12]")
            @Nullable
            String clusterApi,

            @Doc(value = "The fields to merge in; null removes one.", required = true)
            Tree changes) {}
}
