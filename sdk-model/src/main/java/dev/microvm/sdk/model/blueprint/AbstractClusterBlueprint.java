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
 * <p>{@code build()} throws {@link dev.microvm.sdk.model.error.InvalidException} for a blueprint that cannot be
 * rendered, such as one with two pools of the same name. The validator checks whether the cluster would work.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractClusterBlueprint {
    /**
     * Returns the name of the Cluster, which is also the prefix of every other object's name. It should have no dot,
     * since a machine's hostname ends at the first one.
     */
    @JacksonCreator
    public abstract String name();

    /**
     * Returns the namespace. If it is absent, the objects are rendered without one and go into the client's namespace.
     */
    public abstract Optional<String> namespace();

    /** Returns labels for every rendered object. */
    public abstract Map<String, String> labels();

    /**
     * Returns the Kubernetes version, such as {@code v1.33.4}. Setting it installs nothing, so each root image must
     * already contain that version.
     */
    public abstract String kubernetesVersion();

    /**
     * Returns the address of the cluster's API server, as a host or as {@code host:port}; the port is 6443 by default.
     * Unless there is an {@link #externalLoadBalancer()}, it must be a free address in the machines' layer-2 network.
     */
    public abstract String controlPlaneEndpoint();

    /** Tells whether something else serves the endpoint, so that kube-vip is left out. The default is false. */
    @Value.Default
    public boolean externalLoadBalancer() {
        return false;
    }

    /** Returns the image of kube-vip, v0.9.0 or later. The default is the kube-vip project's image at v1.2.3. */
    @Value.Default
    public String kubeVipImage() {
        return "ghcr.io/kube-vip/kube-vip:v1.2.3";
    }

    /**
     * Returns the guest's network interface on which kube-vip announces the endpoint. The default is the interface of
     * the default route.
     */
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

    /**
     * Returns the SSH keys that may log in to the machines. A change affects only machines that are created after it.
     */
    public abstract List<SshPublicKey> sshKeys();

    /** Returns the address ranges of pods. If there are none, {@code 172.25.0.0/16} is rendered. */
    public abstract List<String> podCidrs();

    /** Returns the address ranges of Services. If there are none, {@code 172.26.0.0/16} is rendered. */
    public abstract List<String> serviceCidrs();

    /** Returns the machine profile of the control plane and of each pool that has no profile of its own. */
    public abstract MachineProfile machine();

    /** Returns the number of control-plane machines, which must be odd. The default is 1. */
    @Value.Default
    public int controlPlaneReplicas() {
        return 1;
    }

    /** Returns the settings that apply to every node. */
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

    /**
     * Returns the add-ons, which are applied to the cluster once its API server responds. Nodes become Ready only if
     * the add-ons include a CNI.
     */
    public abstract List<Addon> addons();

    /** Returns the YAML of further objects for the management cluster, which are applied and pruned with the rest. */
    @Value.Redacted
    public abstract Optional<String> extraObjects();

    /** Returns patches for the rendered objects, applied in order, for settings that have no field in a blueprint. */
    public abstract List<ObjectPatch> patches();

    /**
     * Returns every object of the cluster, each after those that it refers to.
     *
     * <p>The same blueprint always gives the same objects. A template's name ends in a hash of its content, because
     * Cluster API replaces machines when the name of their template changes, and not when its content does.
     *
     * @throws InvalidException if a patch matches no object, or changes a field that cannot be patched
     */
    public Manifests render(ClusterApiVersion version) {
        return new Renderer((ClusterBlueprint) this, Layout.of(version)).render();
    }

    /**
     * Returns every image that the cluster needs, sorted, so that you can fill a registry mirror: those of the
     * microVMs, of Kubernetes itself, of kube-vip and of the add-ons' containers. Where the SDK does not know which tag
     * of etcd, CoreDNS or pause this Kubernetes version uses, it returns the repository without a tag.
     */
    public List<String> images() {
        return BlueprintImages.of((ClusterBlueprint) this);
    }

    /**
     * Returns the content of the blueprint's file as a document that any JSON library can write. A Jackson mapper calls
     * this automatically. The document never contains a token or a key, only the names of their Secrets.
     *
     * @throws InvalidException as {@link BlueprintFiles#toYaml} does
     */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return BlueprintFiles.toTree((ClusterBlueprint) this);
    }

    /**
     * Reads a blueprint from a document in the blueprint file format. A Jackson mapper calls this automatically.
     *
     * @throws InvalidException if the document is not a blueprint, or the blueprint is invalid
     */
    public static ClusterBlueprint fromTree(Map<String, ?> document) {
        return BlueprintFiles.read(Manifests.of(List.of(Unstructured.fromTree(document))));
    }

    @Value.Check
    final void check() {
        BlueprintRules.require((ClusterBlueprint) this);
    }

    /** Makes Immutables generate a Jackson creator, because Jackson looks for one only in the final class. */
    @InjectAnnotation(
            code =
                    "@com.fasterxml.jackson.annotation.JsonCreator(mode = com.fasterxml.jackson.annotation.JsonCreator.Mode.DELEGATING)"
                            + " static ClusterBlueprint fromJackson(java.util.Map<String, ?> tree) { return fromTree(tree); }",
            target = InjectAnnotation.Where.FIELD)
    @Retention(RetentionPolicy.SOURCE)
    @interface JacksonCreator {}

    /** Convenience methods of the builder. */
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

        /** Adds a pool that uses the blueprint's machine profile and may run on any host. */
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
