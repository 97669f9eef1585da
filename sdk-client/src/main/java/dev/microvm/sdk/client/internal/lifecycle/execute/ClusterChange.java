package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.internal.lifecycle.plan.Restarts;
import dev.microvm.sdk.client.internal.lifecycle.plan.Upgrades;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a caller asks of a cluster.
 *
 * @param goal gives the goal for the cluster as it is now, or nothing if there is nothing to do
 * @param warnings the warnings from validation
 */
public record ClusterChange(
        Function<ClusterSnapshot, Optional<Goal>> goal, ApplyOptions options, List<String> warnings) {
    public static ClusterChange toApply(Goal goal, ApplyOptions options, List<String> warnings) {
        return new ClusterChange(snapshot -> Optional.of(goal.withRestartsOf(left(snapshot))), options, warnings);
    }

    public static ClusterChange toUpgrade(Upgrade upgrade) {
        return of(snapshot -> {
            Upgrades.requireUsable(upgrade, snapshot);
            return Optional.of(Goal.ofUpgrade(upgrade, left(snapshot)));
        });
    }

    public static ClusterChange toRestart(Function<ClusterSnapshot, List<Group>> groups) {
        return of(snapshot -> Optional.of(Restarts.goal(
                snapshot, snapshot.cluster().isEmpty() ? List.of() : groups.apply(snapshot), left(snapshot))));
    }

    /** Returns a request for the next of the deferred steps that the Cluster's annotations record. */
    public static ClusterChange toContinue() {
        return of(snapshot -> {
            String subject = "cluster " + snapshot.namespace() + "/" + snapshot.name();
            if (snapshot.cluster().isEmpty()) {
                throw new NotFoundException("There is no " + subject);
            }
            Pending pending = Pending.on(snapshot.cluster());
            Optional<Goal> left = left(snapshot);
            if (left.isEmpty()
                    && (pending.exists() || Notes.on(snapshot.cluster()).isInApply())) {
                throw new ConflictException("Cannot continue the change to " + subject + ": the cluster does not record"
                        + " all of it. Call apply or upgrade again, as it was first called");
            }
            return left;
        });
    }

    /** Returns a request for the next step of one goal. It does nothing if a later call has replaced that goal. */
    public static ClusterChange toContinue(String goalId) {
        return of(snapshot -> left(snapshot).filter(goal -> goal.id().equals(goalId)));
    }

    private static ClusterChange of(Function<ClusterSnapshot, Optional<Goal>> goal) {
        return new ClusterChange(goal, ApplyOptions.empty(), List.of());
    }

    private static Optional<Goal> left(ClusterSnapshot snapshot) {
        return Pending.on(snapshot.cluster()).rest(snapshot.namespace()).map(Pending.Rest::goal);
    }
}
