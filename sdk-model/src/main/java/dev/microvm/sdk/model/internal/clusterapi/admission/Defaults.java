package dev.microvm.sdk.model.internal.clusterapi.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the defaults of the mutating webhooks. A value of the wrong type is left as it is. */
final class Defaults {
    private static final String ROLLING_UPDATE = "RollingUpdate";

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
            case CLUSTER -> defaults.cluster();
            case CONTROL_PLANE -> defaults.controlPlane();
            case DEPLOYMENT -> defaults.deployment();
            case MACHINE_SET -> defaults.machineSet();
            case MACHINE -> defaults.machine();
            case HEALTH_CHECK -> defaults.healthCheck();
            case CONFIG, CONFIG_TEMPLATE -> defaults.kubeadm();
            case RESOURCE_SET -> defaults.fill(request.at("spec.strategy"), "ApplyOnce");
            default -> {}
        }
        return defaults.result;
    }

    private void cluster() {
        referenceNamespaces();
        if (request.at("spec.topology").isPresent()) {
            requireVersion(request.at("spec.topology.version"));
        }
    }

    private void controlPlane() {
        fill(request.at("spec.replicas"), 1);
        requireVersion(request.at("spec.version"));
        Field strategy = GroupField.STRATEGY.in(request.object());
        if (request.is(Layout.V1BETA2)) {
            set(strategy.child("type"), ROLLING_UPDATE);
        }
        rollingUpdate(strategy, Tree.of("maxSurge", 1));
        referenceNamespaces();
        kubeadm();
    }

    private void deployment() {
        group(Keys.DEPLOYMENT_NAME, request.at("metadata.name").string());
        labelMachines(Keys.CLUSTER_NAME, request.at("spec.clusterName").string());
        rollingUpdate(GroupField.STRATEGY.in(request.object()), Tree.of("maxSurge", 1, "maxUnavailable", 0));
        if (request.is(Layout.V1BETA1)) {
            fill(request.at("spec.minReadySeconds"), 0);
            fill(request.at("spec.revisionHistoryLimit"), 1);
            fill(request.at("spec.progressDeadlineSeconds"), 600);
        }
    }

    private void machineSet() {
        group(Keys.SET_NAME, asLabelValue(request.at("metadata.name").string()));
        if (request.is(Layout.V1BETA1)) {
            fill(request.at("spec.deletePolicy"), "Random");
        } else if (!Selectors.isEmpty(request.at("spec.selector"))) {
            // The webhook gives the template an empty map of labels, which leaves an object that the schema refuses.
            fill(request.at("spec.template.metadata"), Tree.EMPTY);
        }
    }

    /** Returns the name, or its 32-bit FNV-1a hash if the name is not a valid label value. */
    private static String asLabelValue(String name) {
        if (Names.labelValue(name).isEmpty()) {
            return name;
        }
        int hash = 0x811c9dc5;
        for (byte next : name.getBytes(UTF_8)) {
            hash = (hash ^ (next & 0xff)) * 0x01000193;
        }
        byte[] bytes = ByteBuffer.allocate(Integer.BYTES).putInt(hash).array();
        return "hash_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes) + "_z";
    }

    /** Applies the defaults that a MachineSet and a MachineDeployment share. */
    private void group(String nameLabel, String name) {
        labelWithCluster();
        AutoscalerBounds.replicas(request).ifPresent(replicas -> fill(request.at("spec.replicas"), replicas));
        referenceNamespaces();
        prefixVersion(MachineField.VERSION.in(request.object()));
        if (Selectors.isEmpty(request.at("spec.selector"))) {
            labelMachines(nameLabel, name);
        }
    }

    private void machine() {
        labelWithCluster();
        prefixVersion(request.at("spec.version"));
        fill(MachineField.NODE_DELETION_TIMEOUT.in(request.object()), layout.timeout(10));
        referenceNamespaces();
    }

    private void healthCheck() {
        labelWithCluster();
        fill(HealthCheckField.STARTUP_TIMEOUT.in(request.object()), layout.timeout(600));
        if (request.is(Layout.V1BETA1)) {
            fill(request.at("spec.maxUnhealthy"), "100%");
            referenceNamespaces();
        }
    }

    private void kubeadm() {
        Field spec = KubeadmField.SPEC.in(request.object());
        if (request.is(Layout.V1BETA1)) {
            fill(spec.child("format"), "cloud-config");
            Stream.of(spec.child("initConfiguration"), spec.child("joinConfiguration"))
                    .filter(Field::isPresent)
                    .forEach(step -> fill(step.at("nodeRegistration.imagePullPolicy"), "IfNotPresent"));
            Field command = spec.at("joinConfiguration.discovery.file.kubeConfig.user.exec");
            if (command.isPresent()) {
                fill(command.child("apiVersion"), "client.authentication.k8s.io/v1");
            }
        }
    }

    private void rollingUpdate(Field strategy, Tree bounds) {
        fill(strategy.child("type"), ROLLING_UPDATE);
        if (Field.root(result).at(strategy.path() + ".type").string().equals(ROLLING_UPDATE)) {
            bounds.forEach((name, value) -> fill(strategy.child("rollingUpdate").child(name), value));
        }
    }

    private void referenceNamespaces() {
        String namespace = request.at("metadata.namespace").string();
        for (Field reference : request.references()) {
            if (request.is(Layout.V1BETA1) && !namespace.isEmpty()) {
                fill(reference.child("namespace"), namespace);
            }
        }
    }

    private void prefixVersion(Field version) {
        if (version.value() instanceof String text && !text.startsWith("v")) {
            set(version, "v" + text);
        }
    }

    /** Adds the {@code v} prefix. Like the webhook, it does so even if the version is missing. */
    private void requireVersion(Field version) {
        fill(version, "v");
        prefixVersion(version);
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
