package dev.microvm.sdk.client.internal.lifecycle.state;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterDescription;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.MachineCounts;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.MachineGroup;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a snapshot into the values that callers get. */
public final class Reports {
    private Reports() {}

    public static ClusterStatus status(ClusterSnapshot snapshot) {
        ClusterStatus.Builder status = ClusterStatus.builder()
                .namespace(snapshot.namespace())
                .name(snapshot.name())
                .phase(phase(snapshot))
                .kubernetesVersion(snapshot.controlPlane()
                        .flatMap(group -> text(group.owner().version())))
                .paused(snapshot.cluster().filter(CapiObject::isPaused).isPresent())
                .pendingSteps(Pending.on(snapshot.cluster()).steps());
        Map<Boolean, List<Member>> others = snapshot.others().stream()
                .collect(Collectors.partitioningBy(member -> member.machine().isControlPlaneMachine()));
        MachineCounts workers = ungrouped(requireNonNull(others.get(false)));
        for (Group pool : snapshot.pools()) {
            MachineCounts counts = counts(pool, snapshot);
            status.putPool(snapshot.poolName(pool), counts);
            workers = sum(workers, counts);
        }
        return status.workers(workers)
                .controlPlane(snapshot.controlPlane()
                        .map(group -> counts(group, snapshot))
                        .orElseGet(() -> ungrouped(requireNonNull(others.get(true)))))
                .build();
    }

    private static ClusterPhase phase(ClusterSnapshot snapshot) {
        if (snapshot.isGone()) {
            return ClusterPhase.ABSENT;
        }
        if (snapshot.cluster().map(CapiObject::isDeleting).orElse(true)) {
            return ClusterPhase.DELETING;
        }
        if (!snapshot.failures().isEmpty()) {
            return ClusterPhase.FAILED;
        }
        List<Group> moving =
                snapshot.groups().stream().filter(group -> !group.isSettled()).toList();
        // Before the control plane has first answered, no machine runs that could be replaced.
        boolean initialized = snapshot.controlPlane()
                .filter(group -> group.owner().isTrue(StatusField.INITIALIZED))
                .isPresent();
        if (Pending.on(snapshot.cluster()).exists()
                || (initialized && moving.stream().anyMatch(Group::isRollingOut))) {
            return ClusterPhase.UPGRADING;
        }
        if (snapshot.isRunning()) {
            return ClusterPhase.RUNNING;
        }
        if (snapshot.machines().stream().anyMatch(Reports::isBroken)) {
            return ClusterPhase.DEGRADED;
        }
        // Nothing records that a cluster once ran. But a group whose spec never changed is starting or
        // recovering, not scaling.
        boolean changed = moving.stream()
                .allMatch(
                        group -> group.owner().generation() > 1 || group.owner().isDeleting());
        return initialized && changed ? ClusterPhase.SCALING : ClusterPhase.PROVISIONING;
    }

    private static boolean isBroken(Member member) {
        return member.willBeRemediated()
                || (member.view().hasLostNode() && !member.machine().isDeleting());
    }

    private static MachineCounts counts(Group group, ClusterSnapshot snapshot) {
        int desired = group.owner().isDeleting() ? 0 : group.owner().desiredReplicas();
        if (Pending.on(snapshot.cluster()).upgrades(group)) {
            return counts(group.members(), desired, member -> false, member -> false);
        }
        return counts(group.members(), desired, group::isUpToDate, group::isRunningUpToDate);
    }

    private static MachineCounts ungrouped(List<Member> members) {
        Predicate<Member> stays = member ->
                !member.machine().isDeleting() && member.deploymentName().isEmpty();
        return counts(members, count(members, stays), stays, stays.and(Member::isRunning));
    }

    private static MachineCounts counts(
            List<Member> members, int desired, Predicate<Member> upToDate, Predicate<Member> runningUpToDate) {
        return MachineCounts.builder()
                .desired(desired)
                .current(members.size())
                .running(count(members, Member::isRunning))
                .ready(count(members, Member::isReady))
                .upToDate(count(members, upToDate))
                .runningUpToDate(count(members, runningUpToDate))
                .failed(count(members, Member::hasFailed))
                .build();
    }

    private static int count(List<Member> members, Predicate<Member> test) {
        return (int) members.stream().filter(test).count();
    }

    private static MachineCounts sum(MachineCounts one, MachineCounts other) {
        return MachineCounts.builder()
                .desired(one.desired() + other.desired())
                .current(one.current() + other.current())
                .running(one.running() + other.running())
                .ready(one.ready() + other.ready())
                .upToDate(one.upToDate() + other.upToDate())
                .runningUpToDate(one.runningUpToDate() + other.runningUpToDate())
                .failed(one.failed() + other.failed())
                .build();
    }

    public static ClusterDescription description(ClusterSnapshot snapshot, Instant now) {
        return ClusterDescription.builder()
                .status(status(snapshot))
                .controlPlaneEndpoint(Stream.concat(snapshot.cluster().stream(), snapshot.infrastructure().stream())
                        .map(CapiObject::endpoint)
                        .filter(endpoint -> !endpoint.host().isEmpty())
                        .map(Endpoint::toString)
                        .findFirst())
                .infrastructure(snapshot.infrastructure().map(CapiObject::name))
                .controlPlane(snapshot.controlPlane().map(group -> describe(group, snapshot, now)))
                .controlPlaneKind(snapshot.controlPlaneKind())
                .pools(snapshot.pools().stream()
                        .map(group -> describe(group, snapshot, now))
                        .toList())
                .otherMachines(describe(snapshot.others(), now))
                .age(snapshot.cluster().map(cluster -> age(cluster, now)).orElse(Duration.ZERO))
                .build();
    }

    private static MachineGroup describe(Group group, ClusterSnapshot snapshot, Instant now) {
        return MachineGroup.builder()
                .name(group.owner().name())
                .kubernetesVersion(text(group.owner().version()))
                .counts(counts(group, snapshot))
                .machines(describe(group.members(), now))
                .age(age(group.owner(), now))
                .build();
    }

    private static List<MachineDescription> describe(List<Member> members, Instant now) {
        return members.stream()
                .map(member -> MachineDescription.builder()
                        .name(member.machine().name())
                        .phase(phase(member))
                        .ready(member.isReady())
                        .kubernetesVersion(text(member.machine().version()))
                        .host(member.host())
                        .microvmUid(member.providerId().map(ProviderId::uid))
                        .nodeName(text(member.machine().nodeName())
                                .filter(name -> member.view().hasNode()))
                        .age(age(member.machine(), now))
                        .build())
                .toList();
    }

    private static String phase(Member member) {
        if (member.machine().isDeleting()) {
            return "Deleting";
        }
        return member.hasFailed() ? "Failed" : text(member.machine().phase()).orElse("Pending");
    }

    /** Returns an object's age. It is never negative, even if the server's clock is ahead of the local one. */
    private static Duration age(CapiObject object, Instant now) {
        return Timestamps.parse(object.tree().string("metadata", "creationTimestamp"))
                .filter(now::isAfter)
                .map(created -> Duration.between(created, now))
                .orElse(Duration.ZERO);
    }

    private static Optional<String> text(String value) {
        return value.isEmpty() ? Optional.empty() : Optional.of(value);
    }
}
