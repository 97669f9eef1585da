package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the settings of a control plane or a pool, other than those of its nodes, into Cluster API's fields. */
final class GroupSpecs {
    private static final String CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/";

    private GroupSpecs() {}

    static CapiObject withComponents(CapiObject controlPlane, ControlPlaneSettings settings) {
        Layout layout = controlPlane.layout();
        CapiObject result = controlPlane
                .withUnlessEmpty(KubeadmField.CERT_SANS, settings.certSans())
                .withUnlessEmpty(
                        KubeadmField.IMAGE_REPOSITORY,
                        settings.imageRepository().orElse(""))
                .withUnlessEmpty(KubeadmField.ETCD_ARGUMENTS, layout.arguments(Nodes.quoted(settings.etcdArgs())));
        for (Component component : Component.values()) {
            result = result.withUnlessEmpty(
                            component.arguments(), layout.arguments(Nodes.quoted(arguments(settings, component))))
                    .withUnlessEmpty(component.mounts(), mounts(settings.mounts(), component));
        }
        return result;
    }

    static Map<String, String> arguments(ControlPlaneSettings settings, Component component) {
        return switch (component) {
            case API_SERVER -> settings.apiServerArgs();
            case CONTROLLER_MANAGER -> settings.controllerManagerArgs();
            case SCHEDULER -> settings.schedulerArgs();
        };
    }

    static List<Tree> mounts(List<ComponentMount> all, Component component) {
        List<Tree> mounts = new ArrayList<>();
        for (ComponentMount mount : all) {
            if (mount.component().equals(component.key())) {
                mounts.add(Tree.builder()
                        .put("name", "extra-" + mounts.size())
                        .put("hostPath", Jinja.quote(mount.hostPath()))
                        .put("mountPath", Jinja.quote(mount.mountPath().orElse(mount.hostPath())))
                        .putUnlessEmpty("readOnly", mount.readOnly() ? true : null)
                        .build());
            }
        }
        return mounts;
    }

    static CapiObject healthCheck(Layout layout, String cluster, Tree labels, HealthCheck check) {
        List<Tree> conditions = Stream.of("Unknown", "False")
                .map(status -> Tree.of("type", "Ready", "status", status)
                        .withAt(
                                layout.timeout(check.unhealthyTimeout().toSeconds()),
                                HealthCheckField.CONDITION_TIMEOUT.path(layout)))
                .toList();
        return Kind.HEALTH_CHECK
                .blank(layout)
                .with(ClusterField.NAME_IN_MEMBER, cluster)
                .with(HealthCheckField.SELECTOR, Tree.of("matchLabels", labels))
                .with(
                        HealthCheckField.STARTUP_TIMEOUT,
                        layout.timeout(check.nodeStartupTimeout().toSeconds()))
                .with(HealthCheckField.NODE_CONDITIONS, conditions)
                .with(HealthCheckField.MAX_UNHEALTHY, check.maxUnhealthyPercent() + "%");
    }

    /**
     * Adds the autoscaler's annotations. They include a new Node's capacity, which the autoscaler needs to scale from 0
     * and which the provider does not report.
     */
    static CapiObject withAutoscaling(CapiObject pool, Autoscaling bounds, MachineProfile profile, NodeSettings node) {
        return pool.withAnnotation(Keys.AUTOSCALER_MIN, Integer.toString(bounds.min()))
                .withAnnotation(Keys.AUTOSCALER_MAX, Integer.toString(bounds.max()))
                .withAnnotation(CAPACITY + "cpu", Integer.toString(profile.vcpu()))
                .withAnnotation(CAPACITY + "memory", profile.memoryMb() + "Mi")
                .withAnnotation(CAPACITY + "labels", Nodes.joined(node.labels()))
                .withAnnotation(
                        CAPACITY + "taints",
                        node.taints().stream()
                                .map(taint -> taint.key() + "=" + taint.value() + ":" + taint.effect())
                                .collect(Collectors.joining(",")));
    }
}
