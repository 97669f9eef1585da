package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.List;
import java.util.Set;

/**
 * The writes that are safe to make now.
 *
 * @param namespaces the namespaces to create first. The server could not dry-run the writes into them, so the step is
 *     then planned again
 * @param during the deferred changes to record while the writes are under way, from which another process could finish
 *     them
 * @param after the deferred changes to record once the writes are made
 * @param inventory the objects that a whole goal wants, apart from templates
 */
public record Step(
        Plan plan,
        List<CapiObject> namespaces,
        List<Write> writes,
        Pending during,
        Pending after,
        List<ObjectKey> inventory) {
    public Step withPlan(Plan other) {
        return new Step(other, namespaces, writes, during, after, inventory);
    }

    /** Tells whether the server already has all that the step would write, the notes included. */
    public boolean isDoneIn(ClusterState state, Goal goal) {
        Notes notes = state.notes();
        boolean notesAgree = goal.whole()
                ? notes.turn().isEmpty()
                        && state.placeholder().isEmpty()
                        && (notes.inventory().isEmpty()
                                || Set.copyOf(notes.inventory()).equals(Set.copyOf(inventory)))
                : notes.turn().isEmpty() || notes.isInApply();
        return namespaces.isEmpty()
                && writes.isEmpty()
                && after.equals(notes.pending())
                && notesAgree
                && state.halfFenced().isEmpty();
    }
}
