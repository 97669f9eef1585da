package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Optional;

/** Refuses the changes that the server accepts and that no cluster survives. */
record LastingFields(ClusterSite site, ClusterSnapshot snapshot) {
    void check(List<Tree> wanted) {
        Optional<CapiObject> given = Stage.first(Kind.CLUSTER, wanted);
        if (snapshot.cluster().isEmpty() || given.isEmpty()) {
            return;
        }
        CapiObject before = snapshot.cluster().get();
        CapiObject after = given.get();
        checkReference(
                before, after, "infrastructureRef", snapshot.infrastructure().isPresent());
        checkReference(before, after, "controlPlaneRef", snapshot.controlPlane().isPresent());
        checkEndpoint(before, after.hasEndpoint() ? given : changedInfrastructure(wanted));
        if (!snapshot.machines().isEmpty()) {
            checkRanges(before, after, "pods");
            checkRanges(before, after, "services");
        }
    }

    /** A name that leads nowhere is a mistake, and may be corrected. */
    private void checkReference(CapiObject before, CapiObject after, String field, boolean inUse) {
        Tree from = before.tree().tree("spec", field);
        Tree to = after.tree().tree("spec", field);
        boolean otherKind = !from.string("kind").equalsIgnoreCase(to.string("kind"));
        if (!from.isEmpty()
                && !to.isEmpty()
                && (otherKind || (inUse && !target(from).equals(target(to))))) {
            throw refusal("spec." + field, target(from), target(to), "what the old one runs would be left behind");
        }
    }

    /** Returns the wanted MicrovmCluster if its endpoint changes. One that the Cluster has always overridden may stay. */
    private Optional<CapiObject> changedInfrastructure(List<Tree> wanted) {
        Optional<String> stored = snapshot.infrastructure().map(LastingFields::endpointOf);
        return Stage.first(Kind.MICROVM_CLUSTER, wanted)
                .filter(given -> given.hasEndpoint() && !stored.equals(Optional.of(endpointOf(given))));
    }

    private void checkEndpoint(CapiObject cluster, Optional<CapiObject> source) {
        String from = endpointOf(cluster);
        String to = source.map(LastingFields::endpointOf).orElse(from);
        if (cluster.hasEndpoint() && !from.equals(to)) {
            throw refusal("spec.controlPlaneEndpoint", from, to, "its nodes and its kubeconfig keep the first one");
        }
    }

    private void checkRanges(CapiObject before, CapiObject after, String use) {
        List<String> from = before.tree().strings("spec", "clusterNetwork", use, "cidrBlocks");
        List<String> to = after.tree().strings("spec", "clusterNetwork", use, "cidrBlocks");
        if (!from.isEmpty() && !to.isEmpty() && !from.equals(to)) {
            throw refusal("spec.clusterNetwork." + use, from, to, "kubeadm reads it only for the first node");
        }
    }

    private static String target(Tree reference) {
        return reference.string("kind") + " " + reference.string("name");
    }

    private static String endpointOf(CapiObject object) {
        return object.endpoint().toString();
    }

    private InvalidException refusal(String field, Object from, Object to, String why) {
        return new InvalidException(
                "Cannot change " + field + " of " + site + " from " + from + " to " + to + ": " + why
                        + ". Delete the cluster and create it again",
                List.of(Violation.of(field, "fixed-for-life", why)));
    }
}
