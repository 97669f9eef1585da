package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Prerequisite;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the controllers replace all machines of some groups, by setting {@code rolloutAfter} to a time after the newest
 * machine was created.
 */
public final class Restarts {
    private Restarts() {}

    /**
     * Returns the goal of restarting these groups. If they are already being restarted, it returns the same goal again.
     */
    public static Goal goal(ClusterSnapshot snapshot, List<Group> groups, Optional<Goal> left) {
        Replacements.requireActive(snapshot);
        groups.forEach(group -> requireRolling(group.owner()));
        Set<Optional<Instant>> times = groups.stream()
                .map(group -> left.map(goal -> goal.restarts().get(ObjectKey.of(group.owner())))
                        .or(group.owner()::restartedAt))
                .collect(Collectors.toSet());
        Instant time = times.stream()
                .filter(common -> times.size() == 1
                        && groups.stream()
                                .flatMap(group -> group.members().stream())
                                .anyMatch(member -> Group.isOlderThan(member, common)))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseGet(() -> afterAllMachines(snapshot));
        return Goal.ofRestart(
                groups.stream().collect(Collectors.toMap(group -> ObjectKey.of(group.owner()), group -> time)), left);
    }

    /**
     * Returns a time just after the newest machine was created. It uses the server's timestamps, since the local clock
     * may be wrong.
     */
    private static Instant afterAllMachines(ClusterSnapshot snapshot) {
        return Stream.of(
                        snapshot.cluster().stream(),
                        snapshot.machineSets().stream(),
                        snapshot.machines().stream().map(Member::machine))
                .flatMap(Function.identity())
                .map(CapiObject::created)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plusSeconds(1);
    }

    private static void requireRolling(CapiObject owner) {
        if (owner.contract().isPresent() || owner.replacesOnlyOnDelete()) {
            String why = owner.contract().isPresent()
                    ? "Cluster API's contract has no way to ask this kind for a rollout"
                    : "its strategy is OnDelete, so call replaceMachine for each machine";
            throw new InvalidException(
                    "Cannot restart " + owner + ": " + why, List.of(Violation.of("spec", "restart", why)));
        }
    }

    static List<Desired> overlay(List<Desired> objects, ClusterState state, Goal goal) {
        Set<ObjectKey> given = objects.stream().map(Desired::key).collect(Collectors.toSet());
        Stream<Desired> others = state.snapshot().groups().stream()
                .map(Group::owner)
                .filter(owner ->
                        !goal.whole() && !owner.isDeleting() && !goal.removals().contains(owner.name()))
                .map(owner -> new Desired(owner, Optional.of(owner), true))
                .filter(group -> goal.restarts().containsKey(group.key()) && !given.contains(group.key()));
        return Stream.concat(objects.stream(), others)
                .map(desired -> withTime(desired, goal))
                .toList();
    }

    /**
     * Sets a group's restart time. An apply keeps the time of the last restart, since removing it would stop that
     * restart half-way.
     */
    private static Desired withTime(Desired desired, Goal goal) {
        CapiObject object = desired.object();
        return desired.live()
                .filter(unused -> desired.key().makesMachines())
                .flatMap(stored ->
                        Optional.ofNullable(goal.restarts().get(desired.key())).or(stored::restartedAt))
                .filter(time -> object.rolloutAfter().filter(time::isBefore).isEmpty()
                        || goal.restarts().containsKey(desired.key()))
                .map(Timestamps::format)
                .map(time -> desired.with(object.with(GroupField.ROLLOUT_AFTER, time)
                        .withAnnotation(Keys.RESTARTED_AT, time)
                        .tree()))
                .orElse(desired);
    }

    /** Returns what must hold before a pool restarts: the control plane's restart must finish first. */
    static Stream<Prerequisite> before(Rollout rollout, Goal goal) {
        boolean restartsPool = rollout.after().is(Kind.DEPLOYMENT)
                && !rollout.after().restartedAt().equals(rollout.before().restartedAt());
        return goal.restarts().entrySet().stream()
                .filter(restart -> restartsPool && restart.getKey().isControlPlane())
                .map(restart -> new Prerequisite(
                        Prerequisite.Type.CONTROL_PLANE_RESTARTED, Timestamps.format(restart.getValue())));
    }
}
