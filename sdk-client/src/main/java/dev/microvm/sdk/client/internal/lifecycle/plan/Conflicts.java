package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;

/** Refuses a change if an object that it needs belongs to another cluster or is being deleted. */
final class Conflicts {
    private Conflicts() {}

    static void requireChangeable(ClusterState state, Goal goal) {
        ClusterSnapshot snapshot = state.snapshot();
        if (snapshot.cluster().filter(CapiObject::isDeleting).isPresent()) {
            throw new ConflictException("Cannot change " + state.subject() + ": it is being deleted");
        }
        snapshot.cluster().ifPresent(GivenObjects::requireNoTopology);
        if (snapshot.cluster().isEmpty() && !goal.whole()) {
            throw new NotFoundException("There is no " + state.subject());
        }
        if (state.placeholder().isPresent() && !Notes.on(state.placeholder()).isInApply()) {
            throw new ConflictException("Cannot change " + state.subject() + ": apply needs the name of "
                    + state.placeholder().get());
        }
        if (state.find(StateReader.namespaceKey(snapshot.namespace()))
                .filter(CapiObject::isDeleting)
                .isPresent()) {
            throw new ConflictException(
                    "Cannot create " + state.subject() + " yet: its namespace is still being deleted");
        }
        if (snapshot.cluster().isEmpty() && snapshot.controlPlane().isEmpty()) {
            // The new cluster would adopt the old one's certificates, and the garbage collector would then delete them.
            for (CapiObject secret : state.generatedSecrets()) {
                if (secret.owner(Kind.CONTROL_PLANE).isPresent()) {
                    throw leftover(secret, state);
                }
            }
        }
    }

    static void requireAdoptable(Desired desired, ClusterState state) {
        if (desired.stored().isEmpty()) {
            return;
        }
        CapiObject stored = desired.stored().get();
        String name = state.snapshot().name();
        String owner = stored.is(Kind.DEPLOYMENT) ? stored.clusterName() : stored.label(Keys.CLUSTER_NAME);
        if (!owner.isEmpty() && !owner.equals(name) && !stored.is(Kind.CLUSTER)) {
            throw new ConflictException(
                    "Cannot change " + state.subject() + ": " + stored + " belongs to the cluster " + owner);
        }
        if (stored.isDeleting() && !stored.is(Kind.DEPLOYMENT)) {
            throw new ConflictException(
                    "Cannot change " + state.subject() + " yet: " + stored + " is still being deleted");
        }
        if (state.snapshot().cluster().isEmpty()
                && stored.ownerReferences().size() == 1
                && stored.owner(Kind.CLUSTER).filter(name::equals).isPresent()) {
            throw leftover(stored, state);
        }
    }

    private static ConflictException leftover(CapiObject object, ClusterState state) {
        return new ConflictException("Cannot create " + state.subject() + " yet: " + object
                + " is left over from an earlier cluster of this name. Call delete() until it returns true");
    }
}
