package dev.microvm.sdk.model.blueprint;

import static dev.microvm.sdk.model.blueprint.BlueprintMapping.each;
import static dev.microvm.sdk.model.blueprint.BlueprintMapping.given;

import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.ControlPlaneEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.FileEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.HealthCheckEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.MountEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.NodeEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.TaintEntry;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoDurations;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between the settings of nodes, the control plane and pools, and their form in a file. */
final class SettingsMapping {
    private SettingsMapping() {}

    static NodeEntry toEntry(NodeSettings node) {
        return new NodeEntry(
                node.labels(),
                each(
                        node.taints(),
                        taint -> new TaintEntry(
                                taint.key(), taint.value().isEmpty() ? null : taint.value(), taint.effect())),
                node.kubeletArgs(),
                each(
                        node.files(),
                        file -> new FileEntry(
                                file.path(),
                                file.content().orElse(null),
                                file.secret().orElse(null),
                                file.key().orElse(null),
                                file.base64() ? true : null,
                                file.owner().orElse(null),
                                file.permissions().orElse(null))),
                node.preCommands(),
                node.postCommands(),
                node.registryMirrors(),
                node.ntpServers());
    }

    static ControlPlaneEntry toEntry(ControlPlaneSettings settings) {
        return new ControlPlaneEntry(
                toEntry(settings.node()),
                settings.certSans(),
                settings.apiServerArgs(),
                settings.controllerManagerArgs(),
                settings.schedulerArgs(),
                settings.etcdArgs(),
                each(
                        settings.mounts(),
                        mount -> new MountEntry(
                                mount.component(),
                                mount.hostPath(),
                                mount.mountPath().orElse(null),
                                mount.readOnly())),
                settings.imageRepository().orElse(null),
                settings.healthCheck().map(SettingsMapping::toEntry).orElse(null));
    }

    static HealthCheckEntry toEntry(HealthCheck check) {
        return new HealthCheckEntry(
                GoDurations.format(check.nodeStartupTimeout()),
                GoDurations.format(check.unhealthyTimeout()),
                check.maxUnhealthyPercent());
    }

    static NodeSettings toNode(@Nullable NodeEntry entry) {
        return entry == null
                ? NodeSettings.empty()
                : NodeSettings.builder()
                        .labels(entry.labels())
                        .taints(each(
                                entry.taints(),
                                taint ->
                                        NodeTaint.of(taint.key(), Objects.toString(taint.value(), ""), taint.effect())))
                        .kubeletArgs(entry.kubeletArgs())
                        .files(each(entry.files(), SettingsMapping::toFile))
                        .preCommands(entry.preCommands())
                        .postCommands(entry.postCommands())
                        .registryMirrors(entry.registryMirrors())
                        .ntpServers(entry.ntpServers())
                        .build();
    }

    private static NodeFile toFile(FileEntry entry) {
        NodeFile.Builder file = NodeFile.builder().path(entry.path());
        given(entry.content(), file::content);
        given(entry.secret(), file::secret);
        given(entry.key(), file::key);
        given(entry.base64(), file::base64);
        given(entry.owner(), file::owner);
        given(entry.permissions(), file::permissions);
        return file.build();
    }

    static ControlPlaneSettings toControlPlane(ControlPlaneEntry entry) {
        return ControlPlaneSettings.builder()
                .node(toNode(entry.node()))
                .certSans(entry.certSans())
                .apiServerArgs(entry.apiServerArgs())
                .controllerManagerArgs(entry.controllerManagerArgs())
                .schedulerArgs(entry.schedulerArgs())
                .etcdArgs(entry.etcdArgs())
                .mounts(each(
                        entry.mounts(),
                        mount -> ComponentMount.of(mount.component(), mount.hostPath())
                                .withMountPath(Optional.ofNullable(mount.mountPath()))
                                .withReadOnly(!Objects.equals(mount.readOnly(), false))))
                .imageRepository(Optional.ofNullable(entry.imageRepository()))
                .healthCheck(Optional.ofNullable(entry.healthCheck()).map(SettingsMapping::toHealthCheck))
                .build();
    }

    static HealthCheck toHealthCheck(HealthCheckEntry entry) {
        HealthCheck.Builder check = HealthCheck.builder();
        given(
                entry.nodeStartupTimeout(),
                text -> check.nodeStartupTimeout(GoDurations.parse(text).orElseThrow()));
        given(
                entry.unhealthyTimeout(),
                text -> check.unhealthyTimeout(GoDurations.parse(text).orElseThrow()));
        given(entry.maxUnhealthyPercent(), check::maxUnhealthyPercent);
        return check.build();
    }
}
