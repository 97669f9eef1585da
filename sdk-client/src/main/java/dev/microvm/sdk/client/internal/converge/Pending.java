package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Optional;

/**
 * The note on a Cluster that says which changes an apply or upgrade has left for later.
 *
 * @param id tells one set of such changes from another, and is empty when there are none
 */
public record Pending(String id, List<String> steps) {
    static final Pending NONE = new Pending("", List.of());

    private static final String ID = "microvm.dev/pending-id";
    private static final String STEPS = "microvm.dev/pending-steps";

    public static Pending on(Optional<CapiObject> cluster) {
        return cluster.map(found -> new Pending(
                        found.annotation(ID), found.annotation(STEPS).lines().toList()))
                .orElse(NONE);
    }

    public boolean exists() {
        return !id.isEmpty();
    }

    void write(ClusterSite site) {
        Tree annotations = Tree.of(ID, exists() ? id : null, STEPS, exists() ? String.join("\n", steps) : null);
        site.resources(Kind.CLUSTER)
                .patch(site.name(), Patch.merge(Tree.EMPTY.withAt(annotations, "metadata", "annotations")));
    }
}
