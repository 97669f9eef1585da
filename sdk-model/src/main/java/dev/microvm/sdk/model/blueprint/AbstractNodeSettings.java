package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/**
 * Settings that are applied to nodes on top of their image. The settings of a control plane or a pool are merged into
 * the blueprint's: lists are concatenated, and for the same key, taint or path the control plane's or pool's entry
 * wins. All text is literal, so cloud-init expands nothing in it.
 *
 * <p>A change replaces the machines, unless it affects only labels that Cluster API itself puts on Nodes.
 */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractNodeSettings {

    /**
     * Returns the Nodes' labels. Cluster API sets those under {@code node-role.kubernetes.io}, {@code
     * node-restriction.kubernetes.io} and {@code node.cluster.x-k8s.io}, and the kubelet sets the others.
     */
    public abstract Map<String, String> labels();

    /** Returns the taints that a Node registers with. A control-plane Node also keeps kubeadm's default taint. */
    public abstract List<NodeTaint> taints();

    /** Returns extra arguments of the kubelet, keyed by name without the leading dashes. */
    public abstract Map<String, String> kubeletArgs();

    /** Returns the files to write before any command runs. */
    public abstract List<NodeFile> files();

    /** Returns the shell commands to run as root before kubeadm. */
    @Value.Redacted
    public abstract List<String> preCommands();

    /** Returns the shell commands to run as root after kubeadm. */
    @Value.Redacted
    public abstract List<String> postCommands();

    /** Returns the mirror URL that containerd tries first, keyed by registry, such as {@code docker.io}. */
    public abstract Map<String, String> registryMirrors();

    /** Returns the time servers. */
    public abstract List<String> ntpServers();
}
