package dev.microvm.sdk.model.blueprint;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.infra.v1alpha1.SshPublicKey;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import dev.microvm.sdk.model.manifest.Manifests;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.annotate.InjectAnnotation;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Everything that makes up one cluster.
 *
 * <p>Building throws {@link dev.microvm.sdk.model.error.InvalidException} for a blueprint that cannot be rendered, such as one with two pools of
 * one name. Whether the rendered cluster would work is for the validator to say.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractClusterBlueprint {
    /**
     * Returns the name of the Cluster, with which the name of every other object begins. It should have no dot, since
     * a machine's hostname ends at the first one.
     */
    @JacksonCreator
    public abstract String name();

    /** Returns the namespace. Without one the objects name none, and a client puts them in its own. */
    public abstract Optional<String> namespace();

    /** Returns labels for every rendered object. */
    public abstract Map<String, String> labels();

    /** Returns a version such as {@code v1.33.4}. It installs nothing, so each root image must have that version. */
    public abstract String kubernetesVersion();

    /**
     * Returns where the cluster's API answers, as a host or as {@code host:port}; the port is 6443 by default. Unless
     * there is an {@link #externalLoadBalancer()}, it must be a free address in the machines' own layer-2 network.
     */
    public abstract String controlPlaneEndpoint();

    /** Tells whether something else serves the endpoint, so that kube-vip is left out. The default is false. */
    @Value.Default
    public boolean externalLoadBalancer() {
        return false;
    }

    /** Returns the image of kube-vip, v0.9.0 or later. The default is the project's own v1.2.3. */
    @Value.Default
    public String kubeVipImage() {
        return "ghcr.io/kube-vip/kube-vip:v1.2.3";
    }

    /** Returns the guest's device on which kube-vip announces the endpoint. By default it is the default route's. */
    public abstract Optional<String> kubeVipInterface();

    /** Returns the hosts on which machines may run. */
    public abstract List<Host> hosts();

    /**
     * Returns the name of the Secret with the hosts' tokens. It must exist already, unless a host's {@link
     * Host#access()} has a token: then it is rendered, by default as {@code <name>-host-tokens}.
     */
    public abstract Optional<String> tokenSecret();

    /**
     * Returns the name of the Secret with the TLS identity that all hosts accept. It must exist already, unless a
     * host's {@link Host#access()} has certificates: then it is rendered, by default as {@code <name>-host-tls}.
     */
    public abstract Optional<String> tlsSecret();

    /** Returns the HTTP proxy through which the provider calls every host, as in {@code http://proxy.example:3128}. */
    @Value.Redacted
    public abstract Optional<String> proxy();

    /** Returns who may log in to the machines. A change reaches only machines that are made after it. */
    public abstract List<SshPublicKey> sshKeys();

    /** Returns the address ranges of pods. If there are none, {@code 172.25.0.0/16} is rendered. */
    public abstract List<String> podCidrs();

    /** Returns the address ranges of Services. If there are none, {@code 172.26.0.0/16} is rendered. */
    public abstract List<String> serviceCidrs();

    /** Returns what the control plane runs on, and each pool that has no profile of its own. */
    public abstract MachineProfile machine();

    /** Returns the number of control-plane machines, which must be odd. The default is 1. */
    @Value.Default
    public int controlPlaneReplicas() {
        return 1;
    }

    /** Returns what every node gets. */
    @Value.Default
    public NodeSettings node() {
        return NodeSettings.empty();
    }

    /** Returns the control plane's own settings. */
    @Value.Default
    public ControlPlaneSettings controlPlane() {
        return ControlPlaneSettings.empty();
    }

    /** Returns the pools of workers. */
    public abstract List<WorkerPool> workerPools();

    /** Returns what is applied to the cluster once its API answers. Nodes become Ready only if that includes a CNI. */
    public abstract List<Addon> addons();

    /** Returns the YAML of further objects for the management cluster, which are applied and pruned with the rest. */
    @Value.Redacted
    public abstract Optional<String> extraObjects();

    /** Returns changes to the rendered objects, in order, for what a blueprint cannot say. */
    public abstract List<ObjectPatch> patches();

    /**
     * Returns every object of the cluster, each after those that it refers to.
     *
     * <p>The same blueprint always gives the same objects. A template's name ends in a hash of its content, because
     * Cluster API replaces machines when the name of their template changes, and not when its content does.
     *
     * @throws InvalidException if a patch matches no object, or changes what it may not
     */
    public Manifests render(ClusterApiVersion version) {
        return new Renderer((ClusterBlueprint) this, Layout.of(version)).render();
    }

    /**
     * Returns every image that the cluster needs, sorted, for filling a mirror: those of the microVMs, of Kubernetes
     * itself, of kube-vip and of the add-ons' containers. Where the SDK does not know which tag of etcd, CoreDNS or
     * pause this Kubernetes version takes, it gives the repository without a tag.
     */
    public List<String> images() {
        return BlueprintImages.of((ClusterBlueprint) this);
    }

    /**
     * Returns the document of the blueprint's file, for any JSON library. A Jackson mapper calls this by itself. It never has a
     * token or a key, only the names of their Secrets.
     *
     * @throws InvalidException as {@link BlueprintFiles#toYaml} does
     */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return BlueprintFiles.toTree((ClusterBlueprint) this);
    }

    /**
     * Reads the document of a blueprint's file. A Jackson mapper calls this by itself.
     *
     * @throws InvalidException if it is anything else, or the blueprint has mistakes
     */
    public static ClusterBlueprint fromTree(Map<String, ?> document) {
        return BlueprintFiles.read(Manifests.of(List.of(Unstructured.fromTree(document))));
    }

    @Value.Check
    final void check() {
        BlueprintRules.require((ClusterBlueprint) this);
    }

    /** Has Immutables write a creator for Jackson, which looks for one only in the final class. */
    @InjectAnnotation(
            code =
                    "@com.fasterxml.jackson.annotation.JsonCreator(mode = com.fasterxml.jackson.annotation.JsonCreator.Mode.DELEGATING)"
                            + " static ClusterBlueprint fromJackson(java.util.Map<String, ?> tree) { return fromTree(tree); }",
            target = InjectAnnotation.Where.FIELD)
    @Retention(RetentionPolicy.SOURCE)
    @interface JacksonCreator {}

    /** The builder's short cuts. */
    abstract static class Builder {
        abstract ClusterBlueprint.Builder addHost(Host host);

        abstract ClusterBlueprint.Builder addWorkerPool(WorkerPool pool);

        abstract ClusterBlueprint.Builder addSshKey(SshPublicKey key);

        /** Adds the host that listens at {@code host:port}. */
        public ClusterBlueprint.Builder addHost(String endpoint) {
            return addHost(Host.of(endpoint));
        }

        /** Adds a host whose token and certificates go into rendered Secrets. */
        public ClusterBlueprint.Builder addHost(HostAccess access) {
            return addHost(Host.of(access));
        }

        /** Adds a pool that runs on the blueprint's own profile, on any host. */
        public ClusterBlueprint.Builder addWorkerPool(String name, int replicas) {
            return addWorkerPool(WorkerPool.of(name, replicas));
        }

        /** Lets the holder of a key, given as a line of {@code authorized_keys}, log in as a user. */
        public ClusterBlueprint.Builder addSshKey(String user, String publicKey) {
            return addSshKey(SshPublicKey.builder()
                    .user(user)
                    .addAuthorizedKey(publicKey)
                    .build());
        }
    }
}
