package dev.microvm.sdk.model.internal.admission;

import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the mutating webhooks fill in. A value of the wrong type is left for the schema to refuse. */
final class Defaults {
    private static final String AUTOSCALER = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-";

    private final Request request;
    private final Layout layout;
    private Tree result;

    private Defaults(Request request) {
        this.request = request;
        this.layout = request.layout();
        this.result = request.object().tree();
    }

    static Tree apply(Request request) {
        Defaults defaults = new Defaults(request);
        switch (request.kind()) {
            case MICROVM_CLUSTER -> defaults.microvmCluster();
            case CLUSTER -> defaults.referenceNamespaces();
            case CONTROL_PLANE -> defaults.controlPlane();
            case DEPLOYMENT -> defaults.deployment();
            case MACHINE_SET -> defaults.group(Keys.SET_NAME);
            case MACHINE -> defaults.machine();
            case HEALTH_CHECK -> defaults.healthCheck();
            case CONFIG, CONFIG_TEMPLATE -> defaults.kubeadm();
            case RESOURCE_SET -> defaults.fill(request.at("spec.strategy"), "ApplyOnce");
            default -> {}
        }
        return defaults.result;
    }

    /** The provider has no defaults, but its webhook writes the object back with Go's zero values. */
    private void microvmCluster() {
        fill(request.at("spec.controlPlaneEndpoint.host"), "");
        fill(request.at("spec.controlPlaneEndpoint.port"), 0);
        fill(request.at("spec.placement"), Tree.EMPTY);
    }

    private void controlPlane() {
        fill(request.at("spec.replicas"), 1);
        prefixVersion(request.at("spec.version"));
        rollingUpdate(layout.controlPlaneStrategy(request.object()), Tree.of("maxSurge", 1));
        referenceNamespaces();
        kubeadm();
    }

    private void deployment() {
        group(Keys.DEPLOYMENT_NAME);
        labelMachines(Keys.CLUSTER_NAME, request.at("spec.clusterName").string());
        rollingUpdate(layout.deploymentStrategy(request.object()), Tree.of("maxSurge", 1, "maxUnavailable", 0));
        referenceNamespaces();
        if (request.is(Layout.V1BETA1)) {
            fill(request.at("spec.minReadySeconds"), 0);
            fill(request.at("spec.revisionHistoryLimit"), 1);
            fill(request.at("spec.progressDeadlineSeconds"), 600);
        }
    }

    /** What a MachineSet and a MachineDeployment share. */
    private void group(String nameLabel) {
        labelWithCluster();
        fill(request.at("spec.replicas"), replicas());
        prefixVersion(Layout.machineSpec(request.object()).child("version"));
        if (Selectors.isEmpty(request.at("spec.selector"))) {
            labelMachines(nameLabel, request.at("metadata.name").string());
        }
    }

    private void machine() {
        labelWithCluster();
        prefixVersion(request.at("spec.version"));
        fill(layout.nodeDeletionTimeout(request.object()), layout.timeout(10));
        referenceNamespaces();
    }

    private void healthCheck() {
        labelWithCluster();
        fill(layout.nodeStartupTimeout(request.object()), layout.timeout(600));
        if (request.is(Layout.V1BETA1)) {
            fill(request.at("spec.maxUnhealthy"), "100%");
        }
    }

    private void kubeadm() {
        Field spec = Layout.kubeadmSpec(request.object());
        if (request.is(Layout.V1BETA1)) {
            fill(spec.child("format"), "cloud-config");
            Stream.of(spec.child("initConfiguration"), spec.child("joinConfiguration"))
                    .filter(Field::isPresent)
                    .forEach(step -> fill(step.at("nodeRegistration.imagePullPolicy"), "IfNotPresent"));
        }
    }

    /** With both of the autoscaler's bounds given, the count stays where it was, within them. */
    private long replicas() {
        String min = request.at("metadata.annotations")
                .child(AUTOSCALER + "min-size")
                .string();
        String max = request.at("metadata.annotations")
                .child(AUTOSCALER + "max-size")
                .string();
        if (!min.matches("\\d{1,9}") || !max.matches("\\d{1,9}")) {
            return 1;
        }
        long before = request.old().at("spec.replicas").integerOr(0);
        return Math.max(Long.parseLong(min), Math.min(before, Long.parseLong(max)));
    }

    private void rollingUpdate(Field strategy, Tree bounds) {
        fill(strategy.child("type"), "RollingUpdate");
        if (!strategy.child("type").string().equals("OnDelete")) {
            bounds.forEach((name, value) -> fill(strategy.child("rollingUpdate").child(name), value));
        }
    }

    private void referenceNamespaces() {
        String namespace = request.at("metadata.namespace").string();
        for (Field reference : layout.references(request.object())) {
            Field field = reference.child("namespace");
            if (request.is(Layout.V1BETA1) && isBlank(field) && !namespace.isEmpty()) {
                set(field, namespace);
            }
        }
    }

    private void prefixVersion(Field version) {
        if (!version.string().isEmpty()) {
            set(version, KubernetesVersion.withPrefix(version.string()));
        }
    }

    private void labelWithCluster() {
        set(
                request.at("metadata.labels").child(Keys.CLUSTER_NAME),
                request.at("spec.clusterName").string());
    }

    private void labelMachines(String label, String value) {
        set(request.at("spec.selector.matchLabels").child(label), value);
        set(request.at("spec.template.metadata.labels").child(label), value);
    }

    private static boolean isBlank(Field field) {
        return !field.isPresent() || "".equals(field.value());
    }

    private void fill(Field field, @Nullable Object value) {
        if (!field.isPresent()) {
            set(field, value);
        }
    }

    private void set(Field field, @Nullable Object value) {
        List<Object> steps = field.path().steps();
        Object parent = result;
        for (int i = 0; i < steps.size() - 1 && parent instanceof Tree tree; i++) {
            parent = tree.get(steps.get(i));
        }
        if (parent == null || parent instanceof Tree) {
            result = field.setIn(result, value);
        }
    }
}
