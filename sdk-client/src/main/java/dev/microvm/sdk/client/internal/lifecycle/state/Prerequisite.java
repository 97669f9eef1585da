package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A condition that must hold before a write is safe. The planner uses these to defer a write, and a wait uses the same
 * ones to know when to take the next step.
 */
public record Prerequisite(Type type, String subject) {
    /** What is asked of the subject. The constants' names are stored in clusters, so they must not change. */
    public enum Type {
        /** The control plane and all its machines have this version. */
        CONTROL_PLANE_AT,
        /** The control plane has exactly its wanted machines. There is no subject. */
        CONTROL_PLANE_SETTLED,
        /** The control plane has settled with no machine from before this time. */
        CONTROL_PLANE_RESTARTED,
        /** No control-plane machine is two minor versions behind this one. */
        CONTROL_PLANE_NEAR,
        /** This MachineDeployment is not being deleted. */
        POOL_NOT_DELETING,
        /** This MachineDeployment has as many running machines as it wants. */
        POOL_RUNNING,
        /** Cluster API no longer offers this host to any machine. */
        HOST_WITHDRAWN,
        /** Cluster API no longer offers this host to the control plane. */
        HOST_WITHDRAWN_FROM_CONTROL_PLANE
    }

    public boolean holdsIn(ClusterSnapshot snapshot) {
        Stream<Group> controlPlane = snapshot.controlPlane().stream();
        Stream<Group> pool =
                snapshot.pools().stream().filter(group -> group.owner().name().equals(subject));
        Map<String, Boolean> hosts =
                snapshot.cluster().map(CapiObject::failureDomains).orElseGet(TreeMap::new);
        return switch (type) {
            case CONTROL_PLANE_AT -> controlPlane.allMatch(group -> group.isAt(subject));
            case CONTROL_PLANE_SETTLED -> controlPlane.allMatch(Group::isSettled);
            case CONTROL_PLANE_RESTARTED ->
                controlPlane.allMatch(group -> group.isSettled()
                        && group.members().stream()
                                .noneMatch(member -> Group.isOlderThan(member, Timestamps.parse(subject))));
            case CONTROL_PLANE_NEAR ->
                controlPlane.flatMap(Prerequisite::versions).allMatch(this::isNear);
            case POOL_NOT_DELETING -> pool.noneMatch(group -> group.owner().isDeleting());
            case POOL_RUNNING ->
                pool.anyMatch(group -> !group.owner().isDeleting()
                        && group.members().stream().filter(Member::isRunning).count()
                                >= group.owner().desiredReplicas());
            case HOST_WITHDRAWN -> !hosts.containsKey(subject);
            case HOST_WITHDRAWN_FROM_CONTROL_PLANE -> !hosts.getOrDefault(subject, false);
        };
    }

    public static boolean allHold(List<Prerequisite> prerequisites, ClusterSnapshot snapshot) {
        return prerequisites.stream().allMatch(prerequisite -> prerequisite.holdsIn(snapshot));
    }

    private static Stream<String> versions(Group group) {
        return group.members().stream().map(member -> member.machine().version());
    }

    private boolean isNear(String version) {
        return KubernetesVersion.parse(subject)
                        .flatMap(to -> KubernetesVersion.parse(version).map(to::minorsAhead))
                        .orElse(0L)
                <= 1;
    }
}
