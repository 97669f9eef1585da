package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the objects of one blueprint for one version of Cluster API. */
final class Renderer {
    static final String CONTROL_PLANE = "control-plane";

    static final int DEFAULT_PORT = 6443;
    static final List<String> POD_CIDRS = List.of("172.25.0.0/16");
    static final List<String> SERVICE_CIDRS = List.of("172.26.0.0/16");

    /**
     * How long Cluster API tries to delete a Node. The endpoint is down for 15 seconds when the machine that holds it
     * is deleted. By default Cluster API gives up after 10, which leaves that machine's dead Node in the cluster.
     * Changing this value replaces no machine.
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
        CapiObject infrastructure = new HostNotes(new CapiObject(Tree.of(
                        "spec", ProviderSpecs.cluster(blueprint, endpoint).toTree())))
                .with(HostNotes.CAPACITY, ProviderSpecs.capacities(blueprint));
        addCluster(objects.add(Kind.MICROVM_CLUSTER, blueprint.name(), infrastructure.tree()), addControlPlane());
        blueprint.workerPools().forEach(this::addPool);
        addAddons();
        return objects.finish();
    }

    private void addCluster(Tree infrastructure, Tree controlPlane) {
        CapiObject cluster = Kind.CLUSTER
                .blank(layout)
                .with(ClusterField.POD_CIDRS, blueprint.podCidrs().isEmpty() ? POD_CIDRS : blueprint.podCidrs())
                .with(
                        ClusterField.SERVICE_CIDRS,
                        blueprint.serviceCidrs().isEmpty() ? SERVICE_CIDRS : blueprint.serviceCidrs())
                .with(ClusterField.INFRASTRUCTURE_REF, infrastructure)
                .with(ClusterField.CONTROL_PLANE_REF, controlPlane);
        objects.add(
                Kind.CLUSTER,
                blueprint.name(),
                ImportHints.of(blueprint, layout.version()).noteOn(cluster).tree());
    }

    private Tree addControlPlane() {
        String name = nameOf(CONTROL_PLANE);
        ControlPlaneSettings settings = blueprint.controlPlane();
        NodeSettings node = Nodes.sum(blueprint.node(), settings.node());
        CapiObject controlPlane = Kind.CONTROL_PLANE
                .blank(layout)
                .with(GroupField.REPLICAS, blueprint.controlPlaneReplicas())
                .with(MachineField.VERSION, version())
                .with(MachineField.NODE_DELETION_TIMEOUT, layout.timeout(NODE_DELETION_SECONDS))
                .with(MachineField.INFRASTRUCTURE_REF, addMachineTemplate(name, blueprint.machine()))
                .withUnlessEmpty(GroupField.TEMPLATE_LABELS, Nodes.machineLabels(node));
        controlPlane = Nodes.withFirstBoot(withEndpoint(Nodes.withRegistration(controlPlane, node)), node);
        Tree reference = objects.add(
                Kind.CONTROL_PLANE,
                name,
                GroupSpecs.withComponents(controlPlane, settings).tree());
        addHealthCheck(name, Tree.of(Keys.CONTROL_PLANE, ""), settings.healthCheck());
        return reference;
    }

    private CapiObject withEndpoint(CapiObject controlPlane) {
        if (blueprint.externalLoadBalancer()) {
            return controlPlane.withAnnotation(Keys.EXTERNAL_LOAD_BALANCER, "true");
        }
        // kube-vip moves an address and translates no port, so each API server must listen on the endpoint's port.
        CapiObject listening = endpoint.port() == DEFAULT_PORT
                ? controlPlane
                : controlPlane
                        .with(KubeadmField.INIT_PORT, endpoint.port())
                        .with(KubeadmField.JOIN_PORT, endpoint.port());
        return new KubeVip(blueprint, endpoint).addTo(listening);
    }

    private void addPool(WorkerPool pool) {
        String name = nameOf(pool.name());
        MachineProfile profile = pool.machine().orElse(blueprint.machine());
        NodeSettings node = Nodes.sum(blueprint.node(), pool.node());
        Tree template = addMachineTemplate(name, profile);
        CapiObject config = Nodes.withFirstBoot(Nodes.withRegistration(Kind.CONFIG_TEMPLATE.blank(layout), node), node);
        Tree ofPool = Tree.of(Keys.DEPLOYMENT_NAME, objects.patchedName(Kind.DEPLOYMENT, name));
        Tree labels = Tree.of(Keys.CLUSTER_NAME, blueprint.name()).toBuilder()
                .putAll(ofPool)
                .build();
        CapiObject deployment = Kind.DEPLOYMENT
                .blank(layout)
                .with(ClusterField.NAME_IN_MEMBER, blueprint.name())
                .with(GroupField.REPLICAS, pool.replicas())
                .with(GroupField.SELECTOR, labels)
                .with(
                        GroupField.TEMPLATE_LABELS,
                        labels.toBuilder().putAll(Nodes.machineLabels(node)).build())
                .with(MachineField.CLUSTER_NAME, blueprint.name())
                .with(MachineField.VERSION, version())
                .with(
                        MachineField.BOOTSTRAP_REF,
                        objects.addTemplate(Kind.CONFIG_TEMPLATE, name, config.tree(KubeadmField.SPEC)))
                .with(MachineField.INFRASTRUCTURE_REF, template)
                .withUnlessEmpty(MachineField.FAILURE_DOMAIN, pool.host().orElse(""));
        objects.add(
                Kind.DEPLOYMENT,
                name,
                pool.autoscaling()
                        .map(bounds -> GroupSpecs.withAutoscaling(deployment, bounds, profile, node))
                        .orElse(deployment)
                        .tree());
        addHealthCheck(name, ofPool, pool.healthCheck());
    }

    private void addHealthCheck(String name, Tree labels, Optional<HealthCheck> wanted) {
        wanted.ifPresent(check -> objects.add(
                Kind.HEALTH_CHECK,
                name,
                GroupSpecs.healthCheck(layout, blueprint.name(), labels, check).tree()));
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

    private String nameOf(String part) {
        return blueprint.name() + "-" + part;
    }

    private String version() {
        return KubernetesVersion.withPrefix(blueprint.kubernetesVersion());
    }
}
