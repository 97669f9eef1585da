package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the control-plane machines that hold no data and whose faulty configuration the goal corrects. A control plane
 * replaces no machine while one is unhealthy, so it would wait for these for ever.
 */
final class NeverStartedMachines {
    private NeverStartedMachines() {}

    static List<Member> in(ClusterState state, Rollout controlPlane, RemovedHosts hosts, Goal goal) {
        if (controlPlane.after().hasOtherBootstrap()) {
            // Cluster API's contract does not say when another provider's machine first holds data.
            return List.of();
        }
        List<String> removed = hosts.withMachines();
        Notes notes = state.notes();
        return controlPlane.members().stream()
                .filter(member -> holdsNoData(member, state.snapshot()))
                .filter(member -> controlPlane.outdates(member)
                        || (member.machine().providerId().isEmpty()
                                && member.host().filter(removed::contains).isPresent())
                        // Once the control plane is written, only the turn's notes show that its kubeadm
                        // spec has changed.
                        || (notes.turn().equals(Notes.turnFor(goal))
                                && notes.turnObjects().contains(ObjectKey.of(member.machine()))))
                .toList();
    }

    /** Tells whether a machine has a Node, or may have one that a restored Machine has yet to show. */
    static boolean mayHaveJoined(Member member) {
        return !member.machine().nodeName().isEmpty() || isRestored(member);
    }

    /** Tells whether a machine of the control plane is sure to have none of the cluster's data. */
    static boolean holdsNoData(Member member, ClusterSnapshot snapshot) {
        if (mayHaveJoined(member)) {
            return false;
        }
        // The provider looks at a pending microVM only now and then, so its guest may have joined etcd already.
        boolean neverRan = member.machine().providerId().isEmpty()
                && (member.hasFailed()
                        || member.microvm()
                                .filter(microvm -> !microvm.providerId().isEmpty())
                                .isEmpty());
        Group controlPlane = snapshot.requireControlPlane();
        if (wasInitialized(snapshot)) {
            // Some machine has run, even if its objects do not show that.
            return neverRan && controlPlane.members().stream().anyMatch(NeverStartedMachines::mayHaveJoined);
        }
        // A missing status proves nothing, so the controller must have observed the control plane.
        return neverRan
                || (controlPlane.owner().observedGeneration() > 0
                        && controlPlane.members().size() == 1);
    }

    /**
     * Tells whether anything shows that the control plane was initialized. A worker gets bootstrap data only once the
     * API server is up, and a restore keeps that in its spec.
     */
    private static boolean wasInitialized(ClusterSnapshot snapshot) {
        return snapshot.requireControlPlane().owner().isTrue(StatusField.INITIALIZED)
                || snapshot.cluster()
                        .filter(cluster -> cluster.controlPlaneInitialized().isTrue())
                        .isPresent()
                || snapshot.machines().stream()
                        .anyMatch(member -> !member.machine().nodeName().isEmpty()
                                || (!member.machine().isControlPlaneMachine()
                                        && member.view().hasBootstrapData()));
    }

    /**
     * Tells whether a machine was moved or restored from a backup, which drops every status. A provider id is normally
     * added to an existing object, so an object that was created with one is a copy.
     */
    private static boolean isRestored(Member member) {
        return (member.microvm().isEmpty() && !member.machine().providerId().isEmpty())
                || Stream.concat(Stream.of(member.machine()), member.microvm().stream())
                        .anyMatch(object -> !object.providerId().isEmpty() && object.generation() <= 1);
    }
}
