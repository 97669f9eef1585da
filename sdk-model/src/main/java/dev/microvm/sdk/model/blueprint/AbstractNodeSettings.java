package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/**
 * What nodes get beyond their image. A control plane's or a pool's settings add to the blueprint's: lists are joined,
 * and the later wins for one key, taint or path. All text is literal, so cloud-init expands nothing in it.
 *
 * <p>A change replaces the machines, unless it is only to labels that Cluster API itself puts on Nodes.
 */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractNodeSettings {

    /**
     * Returns the Nodes' labels. Cluster API sets those under {@code node-role.kubernetes.io}, {@code
     * node-restriction.kubernetes.io} and {@code node.cluster.x-k8s.io}, and the kubelet sets the others.
     */
    public abstract Map<String, String> labels();

    /** Returns the taints that a Node registers with. A control-plane Node keeps kubeadm's own as well. */
    public abstract List<NodeTaint> taints();

    /** Returns further arguments of the kubelet, by their names without dashes. */
    public abstract Map<String, String> kubeletArgs();

    /** Returns the files to write before any command runs. */
    public abstract List<NodeFile> files();

    /** Returns the shell commands to run as root before kubeadm. */
    @Value.Redacted
    public abstract List<String> preCommands();

    /** Returns the shell commands to run as root after kubeadm. */
    @Value.Redacted
    public abstract List<String> postCommands();

    /** Returns, for a registry such as {@code docker.io}, the URL that containerd tries first. */
    public abstract Map<String, String> registryMirrors();

    /** Returns the time servers. */
    public abstract List<String> ntpServers();
}
