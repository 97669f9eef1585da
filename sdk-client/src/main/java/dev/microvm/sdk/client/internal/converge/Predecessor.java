package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;

/**
 * Keeps a new cluster from adopting what a deleted one of its name has left to the garbage collector, which would then
 * take it from under the new one.
 */
record Predecessor(ClusterSite site, ClusterSnapshot snapshot) {
    /** Throws if an object that the new cluster wants has no owner but the old Cluster. */
    void requireNotDoomed(CapiObject stored) {
        List<Tree> owners = stored.tree().trees("metadata", "ownerReferences");
        if (snapshot.cluster().isEmpty() && !owners.isEmpty() && owners.stream().allMatch(this::isTheCluster)) {
            refuse(stored);
        }
    }

    /** Throws if the old control plane's certificates or kubeconfig have outlived it. */
    void requireNoSecrets() {
        if (snapshot.cluster().isEmpty() && snapshot.controlPlane().isEmpty()) {
            new Deletion(site)
                    .generatedSecrets().stream()
                            .map(found -> CapiObject.of(found.object()))
                            .filter(secret -> secret.owner(Kind.CONTROL_PLANE).isPresent())
                            .findFirst()
                            .ifPresent(this::refuse);
        }
    }

    private boolean isTheCluster(Tree owner) {
        return Stage.is(Kind.CLUSTER, owner) && owner.string("name").equals(site.name());
    }

    private void refuse(CapiObject leftover) {
        // Since the snapshot, another process may have made the new Cluster, which then is the owner.
        if (site.find(Kind.CLUSTER, site.name()).isEmpty()) {
            throw new ConflictException("Cannot create " + site + " yet: " + leftover
                    + " is left of an earlier cluster of this name. Call delete() until it returns true");
        }
    }
}
