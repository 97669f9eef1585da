package dev.microvm.sdk.testing.client;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A server that has an invented provider in place of kubeadm's. The test does the work of its controllers. */
final class OtherProvider implements AutoCloseable {
    /** The ways in which providers lay out a control plane. None has the API version of its contract. */
    enum Shape {
        /** The layout of the k3s provider. */
        OLDER_CONTRACT("v1beta2", "machineTemplate.infrastructureRef", "initialized", "updatedReplicas"),
        NEWER_CONTRACT(
                "v1beta1",
                "machineTemplate.spec.infrastructureRef",
                "initialization.controlPlaneInitialized",
                "upToDateReplicas"),
        /** The layout of the Talos provider, here also without an observed generation. */
        BARE("v1alpha3", "infrastructureTemplate", "initialized", "");

        final String version;
        final String template;
        final String initialized;
        final String upToDate;

        Shape(String version, String template, String initialized, String upToDate) {
            this.version = version;
            this.template = template;
            this.initialized = initialized;
            this.upToDate = upToDate;
        }
    }

    static final String CONTROL_PLANE = "lab-control-plane";
    static final String POOL = "lab-general";

    final FakeApiServer server;
    final MicrovmClient client;
    private final Layout layout;
    private final Shape shape;
    private final ResourceType<Unstructured> type;
    private int machinesMade;

    OtherProvider(Layout layout, Shape shape) {
        this.layout = layout;
        this.shape = shape;
        type = ResourceType.of(
                Kind.CONTROL_PLANE.group() + "/" + shape.version, "TinyControlPlane", "tinycontrolplanes");
        server = FakeApiServer.builder()
                .release(ProviderRelease.V0_10_1)
                .clusterApi(layout.version())
                .addCrds(List.of(
                        crd(Kind.CONTROL_PLANE.group(), type.kind()), crd(Kind.CONFIG.group(), "TinyConfigTemplate")))
                .start();
        client = MicrovmClient.builder().kubeconfigText(server.kubeconfig()).build();
        Stream.of(Kind.values())
                .filter(Kind::isKubeadm)
                .forEach(kind -> client.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION)
                        .delete(kind.type(layout).plural() + "." + kind.group()));
    }

    private Resource crd(String group, String kind) {
        return Manifests.parse("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %1$s.%2$s}
                spec:
                  group: %2$s
                  scope: Namespaced
                  names: {kind: %3$s, plural: %1$s}
                  versions:
                    - name: %4$s
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                      subresources:
                        status: {}
                        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
                """.formatted(kind.toLowerCase(Locale.ROOT) + "s", group, kind, shape.version))
                .resources()
                .get(0);
    }

    /** Returns a cluster of one control-plane machine and one worker. */
    Manifests manifests(String version) {
        List<Tree> objects = new ArrayList<>();
        for (Resource rendered :
                Labs.SMALL.withAddons().render(layout.version()).resources()) {
            CapiObject object = CapiObject.of(rendered);
            Tree tree = object.tree();
            objects.add(
                    switch (Kind.named(object.kind()).orElseThrow()) {
                        case CLUSTER ->
                            tree.withAt(
                                    reference(Kind.CONTROL_PLANE.group(), type.kind(), CONTROL_PLANE),
                                    "spec",
                                    "controlPlaneRef");
                        case CONTROL_PLANE ->
                            own(
                                    tree,
                                    type.kind(),
                                    Tree.of("replicas", 1, "version", version)
                                            .withAt(
                                                    Kind.MICROVM_TEMPLATE.reference(
                                                            layout, object.infrastructureName()),
                                                    shape.template.split("\\.", -1)));
                        case CONFIG_TEMPLATE -> own(tree, "TinyConfigTemplate", Tree.EMPTY);
                        case DEPLOYMENT ->
                            object.withVersion(version)
                                    .tree()
                                    .withAt(
                                            reference(
                                                    Kind.CONFIG.group(), "TinyConfigTemplate", object.bootstrapName()),
                                            "spec",
                                            "template",
                                            "spec",
                                            "bootstrap",
                                            "configRef");
                        default -> tree;
                    });
        }
        return Manifests.of(objects.stream().map(Unstructured::fromTree).toList());
    }

    private Tree own(Tree kubeadms, String kind, Tree spec) {
        String apiVersion =
                kubeadms.string("apiVersion").replace(layout.version().value(), shape.version);
        return kubeadms.with("apiVersion", apiVersion).with("kind", kind).with("spec", spec);
    }

    private Tree reference(String group, String kind, String name) {
        return Tree.of(
                layout.groupKey(),
                layout == Layout.V1BETA1 ? group + "/" + shape.version : group,
                "kind",
                kind,
                "name",
                name);
    }

    Resources<Unstructured> controlPlanes() {
        return client.resources(type).inNamespace("default");
    }

    Resources<Unstructured> all(Kind kind) {
        return client.resources(kind.type(layout)).inNamespace("default");
    }

    CapiObject pool() {
        return CapiObject.of(all(Kind.DEPLOYMENT).get(POOL));
    }

    /** Replaces the control plane's machines with those that its spec asks for, and says so in its status. */
    void settleControlPlane() {
        CapiObject owner = CapiObject.of(controlPlanes().get(CONTROL_PLANE));
        String template =
                Field.root(owner.tree()).at("spec." + shape.template + ".name").string();
        replaceMachines(owner, template, Keys.CONTROL_PLANE, "");
        Tree status = Tree.of("replicas", owner.desiredReplicas()).withAt(true, shape.initialized.split("\\.", -1));
        if (shape != Shape.BARE) {
            status = status.with(shape.upToDate, owner.desiredReplicas())
                    .with("version", owner.version())
                    .with("observedGeneration", owner.generation());
        }
        report(status);
        all(Kind.CLUSTER)
                .status()
                .patch(
                        "lab",
                        Patch.merge(Tree.EMPTY.withAt(true, StatusField.INFRASTRUCTURE_PROVISIONED.path(layout))));
    }

    void report(Tree status) {
        controlPlanes().status().patch(CONTROL_PLANE, Patch.merge(Tree.of("status", status)));
    }

    void settlePool() {
        CapiObject pool = pool();
        replaceMachines(pool, pool.infrastructureName(), Keys.DEPLOYMENT_NAME, POOL);
        Tree status = Tree.of("status", Tree.of("replicas", 1, "observedGeneration", pool.generation()))
                .withAt(1, StatusField.UP_TO_DATE_REPLICAS.path(layout));
        all(Kind.DEPLOYMENT).status().patch(POOL, Patch.merge(status));
    }

    void removeMachines(String selector) {
        for (Kind kind : List.of(Kind.MACHINE, Kind.MICROVM_MACHINE)) {
            all(kind)
                    .withLabelSelector(selector)
                    .list()
                    .forEach(object -> all(kind).delete(object.name()));
        }
    }

    private void replaceMachines(CapiObject owner, String template, String label, String value) {
        removeMachines(label);
        Tree microvm =
                CapiObject.of(all(Kind.MICROVM_TEMPLATE).get(template)).tree().tree("spec", "template", "spec");
        for (int i = 0; i < owner.desiredReplicas(); i++) {
            String name = owner.name() + "-" + machinesMade++;
            Tree machine = Tree.of(
                    "clusterName", "lab",
                    "version", owner.version(),
                    "bootstrap", Tree.of("dataSecretName", name),
                    "infrastructureRef", Kind.MICROVM_MACHINE.reference(layout, name));
            for (Kind kind : List.of(Kind.MICROVM_MACHINE, Kind.MACHINE)) {
                all(kind)
                        .create(Unstructured.of(kind.type(layout), name)
                                .withLabel(Keys.CLUSTER_NAME, "lab")
                                .withLabel(label, value)
                                .withAnnotation(Keys.CLONED_FROM_NAME, template)
                                .with("spec", kind == Kind.MACHINE ? machine : microvm));
            }
            all(Kind.MICROVM_MACHINE).status().patch(name, Patch.merge(Tree.of("status", Tree.of("ready", true))));
            writeNode(name, "True");
        }
    }

    void writeNode(String machine, String ready) {
        Tree condition = Tree.of("type", "NodeReady", "status", ready, "reason", "Seen", "message", "")
                .with("lastTransitionTime", server.clock().instant().toString());
        Tree status = Tree.of("status", Tree.of("phase", "Running", "nodeRef", layout.nodeReference(machine)))
                .withAt(List.of(condition), StatusField.CONDITIONS.path(layout));
        all(Kind.MACHINE).status().patch(machine, Patch.merge(status));
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
