package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/** Reads the state of a ClusterResourceSet's add-ons. */
public record ResourceSetView(CapiObject object) {
    /** Returns the type of the object, named after a cluster, that records which add-ons have been applied to it. */
    public static ResourceType<Unstructured> bindingType(Layout layout) {
        return ResourceType.of(
                Kind.RESOURCE_SET.apiVersion(layout), "ClusterResourceSetBinding", "clusterresourcesetbindings");
    }

    /** Returns the names of the sets that a binding has a record of. */
    public static List<String> setsIn(Tree binding) {
        return binding.trees("spec", "bindings").stream()
                .map(entry -> entry.string("clusterResourceSetName"))
                .toList();
    }

    /** Returns the outcome of the last attempt, on whichever of the set's clusters that was. */
    public Condition applied() {
        return Condition.of(object, "ResourcesApplied");
    }

    /** Tells whether the last attempt did not reach the cluster, as is the case until its API server first answers. */
    public boolean couldNotConnect() {
        return applied().hasReason("RemoteClusterClientFailed");
    }

    /** Returns the add-ons, as in "ConfigMap lab-addon-cni", except those that a binding records as applied. */
    public List<String> addonsNotAppliedIn(Tree binding) {
        List<String> applied = binding.trees("spec", "bindings").stream()
                .filter(entry -> entry.string("clusterResourceSetName").equals(object.name()))
                .flatMap(entry -> entry.trees("resources").stream())
                .filter(resource -> resource.isTrue("applied"))
                .map(ResourceSetView::nameOf)
                .toList();
        return object.trees(ResourceSetField.RESOURCES).stream()
                .map(ResourceSetView::nameOf)
                .filter(addon -> !applied.contains(addon))
                .toList();
    }

    private static String nameOf(Tree resource) {
        return resource.string("kind") + " " + resource.string("name");
    }
}
