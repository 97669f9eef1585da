package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.watch.Grouping;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/**
 * How a cluster's objects are found among those of a namespace, at a cost that does not grow with the other clusters.
 */
public enum ClusterGrouping implements Grouping {
    /** Groups by name. It is used for the Cluster and the objects that it refers to. */
    BY_NAME,
    /** Groups by name and keeps only the metadata. It is used to wait for the deletion of an object of any kind. */
    BY_NAME_ALONE,
    /** Groups by the cluster-name label. It is used for objects that controllers create, which always have it. */
    BY_LABEL,
    /**
     * Groups by the cluster that an object names. It is used for objects that users write, which get the label later
     * from a webhook or a controller.
     */
    BY_CLUSTER;

    @Override
    public String groupOf(Tree object) {
        CapiObject read = new CapiObject(object);
        return switch (this) {
            case BY_NAME, BY_NAME_ALONE -> read.name();
            case BY_LABEL -> read.label(Keys.CLUSTER_NAME);
            case BY_CLUSTER -> read.clusterName();
        };
    }

    @Override
    public List<Scope> narrow(Scope scope, String group) {
        Scope labelled = scope.withLabels(Keys.CLUSTER_NAME + "=" + group);
        return switch (this) {
            case BY_NAME, BY_NAME_ALONE -> List.of(scope.named(group));
            case BY_LABEL -> List.of(labelled);
            // In this order, an object that gets its label between the two lists is not missed.
            case BY_CLUSTER -> List.of(scope.withLabels("!" + Keys.CLUSTER_NAME), labelled);
        };
    }

    @Override
    public Tree trim(Tree object) {
        Tree kept = this == BY_NAME_ALONE ? Tree.of("metadata", object.tree("metadata")) : object;
        return kept.without("metadata", "managedFields")
                .without("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration");
    }

    @Override
    public boolean limitsWatches() {
        return true;
    }
}
