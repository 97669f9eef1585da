package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.List;
import java.util.Optional;

/** Refuses the changes that the server accepts but that would break the cluster. */
record ImmutableFields(ClusterState state, CapiObject before, CapiObject after) {
    static void check(ClusterState state, List<Desired> objects) {
        Optional<CapiObject> stored = state.snapshot().cluster();
        Optional<Desired> given = Desired.first(Kind.CLUSTER, objects);
        if (stored.isPresent() && given.isPresent()) {
            new ImmutableFields(state, stored.get(), given.get().object()).check(objects);
        }
    }

    private void check(List<Desired> objects) {
        ClusterSnapshot snapshot = state.snapshot();
        checkReference(
                ClusterField.INFRASTRUCTURE_REF, snapshot.infrastructure().isPresent());
        checkReference(ClusterField.CONTROL_PLANE_REF, snapshot.controlPlane().isPresent());
        checkEndpoint(after.hasEndpoint() ? Optional.of(after) : changedInfrastructure(objects));
        if (!snapshot.machines().isEmpty()) {
            checkRanges(ClusterField.POD_CIDRS);
            checkRanges(ClusterField.SERVICE_CIDRS);
        }
    }

    /** Refuses a change of reference. A name that refers to no object is a mistake, and may be corrected. */
    private void checkReference(ApiField field, boolean inUse) {
        Tree from = before.tree(field);
        Tree to = after.tree(field);
        boolean otherKind = !from.string("kind").equalsIgnoreCase(to.string("kind"));
        if (!from.isEmpty()
                && !to.isEmpty()
                && (otherKind || (inUse && !target(from).equals(target(to))))) {
            throw refusal(
                    before.field(field).path(), target(from), target(to), "what the old one runs would be left behind");
        }
    }

    /**
     * Returns the desired MicrovmCluster if its endpoint changes. An endpoint that the Cluster has always overridden
     * may stay.
     */
    private Optional<CapiObject> changedInfrastructure(List<Desired> objects) {
        Optional<Endpoint> stored = state.snapshot().infrastructure().map(CapiObject::endpoint);
        return Desired.first(Kind.MICROVM_CLUSTER, objects)
                .map(Desired::object)
                .filter(given -> given.hasEndpoint() && !stored.equals(Optional.of(given.endpoint())));
    }

    private void checkEndpoint(Optional<CapiObject> source) {
        Endpoint from = before.endpoint();
        Endpoint to = source.map(CapiObject::endpoint).orElse(from);
        if (before.hasEndpoint() && !from.equals(to)) {
            throw refusal(
                    before.field(ClusterField.ENDPOINT).path(),
                    from,
                    to,
                    "its nodes and its kubeconfig keep the first one");
        }
    }

    private void checkRanges(ApiField ranges) {
        List<String> from = before.strings(ranges);
        List<String> to = after.strings(ranges);
        if (!from.isEmpty() && !to.isEmpty() && !from.equals(to)) {
            throw refusal(
                    before.field(ranges).path().withParents().get(1),
                    from,
                    to,
                    "kubeadm reads it only for the first node");
        }
    }

    private static String target(Tree reference) {
        return reference.string("kind") + " " + reference.string("name");
    }

    private InvalidException refusal(FieldPath field, Object from, Object to, String why) {
        return new InvalidException(
                "Cannot change " + field + " of " + state.subject() + " from " + from + " to " + to + ": " + why
                        + ". Delete the cluster and create it again",
                List.of(Violation.of(field.toString(), "fixed-for-life", why)));
    }
}
