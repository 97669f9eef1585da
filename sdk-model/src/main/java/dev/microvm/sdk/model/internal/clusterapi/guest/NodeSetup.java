package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Everything that determines the first boot of one kind of node.
 *
 * @param cluster the Cluster, which is empty if it is not known
 * @param secrets finds a Secret of the cluster's namespace by its name
 */
public record NodeSetup(
        KubeadmSpec kubeadm,
        Step step,
        boolean isControlPlane,
        Optional<KubernetesVersion> version,
        Tree cluster,
        Optional<Endpoint> endpoint,
        Optional<NodeMachine> machine,
        ProviderRelease release,
        Function<String, Optional<Tree>> secrets) {

    Field at(ApiField field) {
        return field.in(kubeadm.object());
    }

    /** Returns a field of the ClusterConfiguration, which only a control-plane node reads. */
    Field ofControlPlane(ApiField field) {
        return field.in(isControlPlane ? kubeadm.object() : Tree.EMPTY);
    }

    List<Layout.Argument> arguments(Field list) {
        return Layout.ofObject(kubeadm.object()).argumentFields(list);
    }

    /** Returns the value of an argument of the control plane. If a name repeats, the last value wins. */
    Optional<String> argument(Component component, String name) {
        return arguments(ofControlPlane(component.arguments())).stream()
                .filter(argument -> argument.name().equals(name))
                .map(argument -> argument.value().string())
                .reduce((earlier, later) -> later);
    }

    /** Tells whether a text is final, and is not filled in by Jinja or a shell as the node boots. */
    static boolean isLiteral(String text) {
        return !Jinja.isIn(text) && !text.contains("$");
    }
}
