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
 * All that is safe to do now.
 *
 * @param namespaces those to create first; the server could not try the writes into them, so the step is then planned again
 * @param during the note of deferred changes while the writes are under way, from which another process could finish them
 * @param after that note once they are made
 * @param inventory what a whole goal wants, apart from templates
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
