package dev.microvm.sdk.model.internal.document.blueprintfile;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a blueprint file that hold the settings of nodes, the control plane and pools. */
public final class SettingsEntries {
    private static final String DURATION = "([0-9]{1,6}[hms]){1,2}([0-9]{1,2}s)?";

    private SettingsEntries() {}

    /** The settings that are applied to nodes on top of their image. */
    public record NodeEntry(
            @Doc("The Nodes' labels.") Map<String, String> labels,
            @Doc("The taints that a Node registers with.") List<TaintEntry> taints,

            @Doc("Further arguments of the kubelet, without dashes.")
            Map<String, String> kubeletArgs,

            @Doc("Files to write before any command runs.") List<FileEntry> files,

            @Doc("Shell commands to run before kubeadm. Their text is literal.")
            List<String> preCommands,

            @Doc("Shell commands to run after kubeadm. Their text is literal.")
            List<String> postCommands,

            @Doc("For a registry such as docker.io, the URL of its mirror.")
            Map<String, String> registryMirrors,

            @Doc("The time servers.") List<String> ntpServers) {}

    /** One taint. */
    public record TaintEntry(
            @Doc(value = "What tolerations match.", required = true)
            String key,

            @Doc("What tolerations may also match.") @Nullable
            String value,

            @Doc(value = "NoSchedule, PreferNoSchedule or NoExecute.", required = true)
            String effect) {}

    /** One file in the guest. */
    public record FileEntry(
            @Doc(value = "The absolute path.", required = true)
            String path,

            @Doc("The text, unless a Secret has it.") @Nullable
            String content,

            @Doc("The name of the Secret that has the content.") @Nullable
            String secret,

            @Doc("The key in that Secret.") @Nullable String key,

            @Doc("Whether the Secret's value is Base64 text that the guest decodes.") @Nullable
            Boolean base64,

            @Doc("The user and group, as in root:root.") @Nullable
            String owner,

            @Doc("The mode in octal and in quotes; 0644 by default, and 0600 from a Secret.") @Nullable
            String permissions) {}

    /** The settings that apply only to the control plane. */
    public record ControlPlaneEntry(
            @Doc("What its nodes get in addition to the cluster's node settings.") @Nullable
            NodeEntry node,

            @Doc("Further names and addresses for the API server's certificate.")
            List<String> certSans,

            @Doc("Further arguments of the API server, without dashes.")
            Map<String, String> apiServerArgs,

            @Doc("Further arguments of the controller manager.")
            Map<String, String> controllerManagerArgs,

            @Doc("Further arguments of the scheduler.") Map<String, String> schedulerArgs,
            @Doc("Further arguments of etcd.") Map<String, String> etcdArgs,

            @Doc("The paths of the machine that the components can see.")
            List<MountEntry> mounts,

            @Doc("Where Kubernetes' own images come from, in place of registry.k8s.io.") @Nullable
            String imageRepository,

            @Doc("When a failed machine is replaced; {} gives the defaults.") @Nullable
            HealthCheckEntry healthCheck) {}

    /** A host path that is mounted into one control-plane component. */
    public record MountEntry(
            @Doc(value = "apiServer, controllerManager or scheduler.", required = true)
            String component,

            @Doc(value = "The path on the machine.", required = true)
            String hostPath,

            @Doc("The path in the Pod; the same by default.") @Nullable
            String mountPath,

            @Doc("Whether the component may only read; true by default.") @Nullable
            Boolean readOnly) {}

    /** The health check that decides when a failed machine is replaced. */
    public record HealthCheckEntry(
            @Doc(
                    value = "How long a new machine may be without a Node, as in 1h30m or 90s; 20m by default.",
                    pattern = DURATION)
            @Nullable
            String nodeStartupTimeout,

            @Doc(value = "How long a Node may be not Ready, as in 1h30m or 90s; 5m by default.", pattern = DURATION)
            @Nullable
            String unhealthyTimeout,

            @Doc("The share of unhealthy machines above which none is replaced; 100 by default.") @Nullable
            Integer maxUnhealthyPercent) {}

    /** The bounds of a pool's size. */
    public record AutoscalingEntry(
            @Doc(value = "The fewest machines.", required = true)
            Integer min,

            @Doc(value = "The most machines.", required = true)
            Integer max) {}
}
