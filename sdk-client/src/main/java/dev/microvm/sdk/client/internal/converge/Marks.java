package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.tree.Tree;

/** The labels by which a deletion finds what apply made, even when the Cluster is gone. */
final class Marks {
    /** On a namespace that apply created. */
    static final String MADE_NAMESPACE = "microvm.dev/made-by-apply";

    /** Each cluster has a key of its own, since upstream's templates give several clusters the same add-on objects. */
    private static final String PREFIX = "applied.microvm.dev/";

    private Marks() {}

    static String key(ClusterSite site) {
        return PREFIX + site.name();
    }

    static Tree put(ClusterSite site, Tree object) {
        return object.withAt(site.namespace(), "metadata", "labels", key(site));
    }

    /** Makes an object another cluster's too, and no longer this one's alone. */
    static Unstructured passOn(ClusterSite site, Unstructured object, String heir) {
        return object.without("metadata", "labels", Keys.CLUSTER_NAME).withLabel(PREFIX + heir, site.namespace());
    }

    static boolean isShared(ClusterSite site, Resource object) {
        return object.labels().keySet().stream().anyMatch(key -> key.startsWith(PREFIX) && !key.equals(key(site)));
    }

    /**
     * Applies as one manager for each cluster, whichever client runs it: any process can then remove a field that
     * another applied, and two clusters can share an object.
     */
    static WriteOptions writeOptions(ClusterSite site) {
        return WriteOptions.builder()
                .fieldManager("microvm-sdk:" + site.name())
                .force(true)
                .build();
    }
}
