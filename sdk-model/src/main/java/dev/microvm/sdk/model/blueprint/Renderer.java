package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import java.util.Map;

/** Makes the objects of one blueprint for one version of Cluster API. */
final class Renderer {
    static final String CONTROL_PLANE = "control-plane";

    private static final int DEFAULT_PORT = 6443;

    /**
     * The endpoint is down for 15 seconds when the machine that holds it goes. By default Cluster API stops trying to
     * delete that machine's Node after 10, and leaves it dead in the cluster. A change of this replaces no machine.
     */
    private static final int NODE_DELETION_SECONDS = 60;

    private final ClusterBlueprint blueprint;
    private final Layout layout;
    private final Endpoint endpoint;
    private final RenderedObjects objects;

    Renderer(ClusterBlueprint blueprint, Layout layout) {
        this.blueprint = blueprint;
        this.layout = layout;
        this.endpoint = Endpoint.parse(blueprint.controlPlaneEndpoint())
                .orElseGet(() -> new Endpoint(blueprint.controlPlaneEndpoint(), DEFAULT_PORT));
        this.objects = new RenderedObjects(blueprint, layout);
    }

    Manifests render() {
        Credentials credentials = new Credentials(blueprint);
        credentials.tokenSecret().ifPresent(name -> addSecret(name, "Opaque", credentials.tokens()));
        credentials.tlsSecret().ifPresent(name -> addSecret(name, "Opaque", credentials.tls()));
        Tree infrastructure = objects.add(
                Kind.MICROVM_CLUSTER,
                blueprint.name(),
                Tree.of("spec", ProviderSpecs.cluster(blueprint, endpoint).toTree()));
        addCluster(infrastructure, addControlPlane());
        blueprint.workerPools().forEach(this::addPool);
        addAddons();
        return objects.finish();
    }

    private void addCluster(Tree infrastructure, Tree controlPlane) {
        Tree network = Tree.of(
                "pods", ranges(blueprint.podCidrs(), "172.25.0.0/16"),
                "services", ranges(blueprint.serviceCidrs(), "172.26.0.0/16"));
        Tree spec = Tree.of(
                "clusterNetwork", network, "infrastructureRef", infrastructure, "controlPlaneRef", controlPlane);
        objects.add(Kind.CLUSTER, blueprint.name(), Tree.of("spec", spec));
    }

    private Tree addControlPlane() {
        String name = nameOf(CONTROL_PLANE);
        Tree template = addMachineTemplate(name, blueprint.machine());
        CapiObject controlPlane = objects.blank(Kind.CONTROL_PLANE)
 .with(GroupField.REPLICAS, blueprint.controlPlaneReplicas())
 .with(MachineField.VERSION, version())
 .with(MachineField.NODE_DELETION_TIMEOUT, layout.timeout(NODE_DELETION_SECONDS))
 .with(MachineField.INFRASTRUCTURE_REF, template)
 .with(KubeadmField.SPEC, controlPlaneKubeadmSpec());
Tree content = controlPlane.tree();
if (blueprint.externalLoadBalancer()) {
content = content.withAt("true", "metadata", "annotations", Keys.EXTERNAL_LOAD_BALANCER);
}
return objects.add(Kind.CONTROL_PLANE, name, content);
}

private Tree controlPlaneKubeadmSpec() {
        Tree spec = Tree.of("initConfiguration", kubeadmRun(), "joinConfiguration", kubeadmRun());
        if (blueprint.externalLoadBalancer()) {
            return spec;
        }
        if (endpoint.port() != DEFAULT_PORT) {
            // kube-vip moves an address and translates no port, so each API server must listen on the endpoint's.
            spec = spec.withAt(endpoint.port(), "initConfiguration", "localAPIEndpoint", "bindPort")
                    .withAt(endpoint.port(), "joinConfiguration", "controlPlane", "localAPIEndpoint", "bindPort");
        }
        // A join expects the manifests directory to be empty, but kube-vip is in it.
        List<String> ignored = List.of(KubeadmSpec.MANIFESTS_DIRECTORY_CHECK);
        return spec.withAt(ignored, "joinConfiguration", "nodeRegistration", "ignorePreflightErrors").toBuilder()
                .putAll(new KubeVip(blueprint, endpoint).kubeadmFields())
                .build();
    }

    private void addPool(WorkerPool pool) {
        String name = nameOf(pool.name());
        Tree template = addMachineTemplate(name, pool.machine().orElse(blueprint.machine()));
        Tree bootstrap = objects.addTemplate(Kind.CONFIG_TEMPLATE, name, Tree.of("joinConfiguration", kubeadmRun()));
        Tree labels = Tree.of(Keys.CLUSTER_NAME, blueprint.name(), Keys.DEPLOYMENT_NAME, name);
        Tree machine = Tree.builder()
                .put("clusterName", blueprint.name())
                .put("version", version())
                .put("bootstrap", Tree.of("configRef", bootstrap))
                .put("infrastructureRef", template)
                .putUnlessEmpty("failureDomain", pool.host().orElse(null))
                .build();
        Tree spec = Tree.builder()
                .put("clusterName", blueprint.name())
                .put("replicas", pool.replicas())
                .put("selector", Tree.of("matchLabels", labels))
                .put("template", Tree.of("metadata", Tree.of("labels", labels), "spec", machine))
                .build();
        objects.add(Kind.DEPLOYMENT, name, Tree.of("spec", spec));
    }

    private void addAddons() {
        if (blueprint.addons().isEmpty()) {
            return;
        }
        Tree spec = Tree.builder()
                .put("clusterSelector", Tree.of("matchLabels", Tree.of(Keys.CLUSTER_NAME, blueprint.name())))
                .put(
                        "resources",
                        blueprint.addons().stream().map(this::addAddon).toList())
                .put("strategy", "Reconcile")
                .build();
        objects.add(Kind.RESOURCE_SET, nameOf("addons"), Tree.of("spec", spec));
    }

    private Tree addAddon(Addon addon) {
        String name = nameOf("addon-" + addon.name());
        Map<String, String> data = Map.of(addon.name() + ".yaml", addon.yaml());
        if (Manifests.parse(addon.yaml()).all(ResourceTypes.SECRET).isEmpty()) {
            objects.add(Kind.CONFIG_MAP, name, Tree.of("data", data));
            return Tree.of("kind", Kind.CONFIG_MAP.kind(), "name", name);
        }
        addSecret(name, Keys.RESOURCE_SET_SECRET_TYPE, data);
        return Tree.of("kind", Kind.SECRET.kind(), "name", name);
    }

    /** Renders {@code data} and not {@code stringData}, whose keys server-side apply could never remove again. */
    private void addSecret(String name, String type, Map<String, String> values) {
        if (!values.isEmpty()) {
            objects.add(Kind.SECRET, name, Tree.of("type", type, "data", SecretData.encode(values)));
        }
    }

    private Tree addMachineTemplate(String name, MachineProfile profile) {
        return objects.addTemplate(
                Kind.MICROVM_TEMPLATE, name, ProviderSpecs.machine(profile).toTree());
    }

    private Tree kubeadmRun() {
        return Tree.EMPTY.withAt(
                layout.arguments("provider-id", KubeadmSpec.providerIdFor(true)),
                "nodeRegistration",
                "kubeletExtraArgs");
    }

    private String nameOf(String part) {
        return blueprint.name() + "-" + part;
    }

    private String version() {
        return KubernetesVersion.withPrefix(blueprint.kubernetesVersion());
    }

    private static Tree ranges(List<String> given, String otherwise) {
        return Tree.of("cidrBlocks", given.isEmpty() ? List.of(otherwise) : given);
    }
}
