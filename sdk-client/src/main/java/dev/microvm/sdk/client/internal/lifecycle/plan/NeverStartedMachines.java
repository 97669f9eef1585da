package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.StatusField;
import java.util.List;

/**
 * The control-plane machines that hold no data and whose mistake the goal corrects. A control plane replaces no machine
 * while one is unhealthy, so it would wait for these for ever.
 */
final class NeverStartedMachines {
    private NeverStartedMachines() {}

    static List<Member> in(ClusterState state, Rollout controlPlane, RemovedHosts hosts, Goal goal) {
        List<String> removed = hosts.withMachines();
        Notes notes = state.notes();
        return controlPlane.members().stream()
                .filter(member -> holdsNoData(member, state))
                .filter(member -> controlPlane.outdates(member)
                        || (member.machine().providerId().isEmpty()
                                && member.host().filter(removed::contains).isPresent())
                        // Once the control plane is written, only the note says that its kubeadm spec has changed.
                        || (notes.turn().equals(Notes.turnFor(goal))
                                && notes.turnObjects().contains(ObjectKey.of(member.machine()))))
                .toList();
    }

    /** Tells whether a machine has a Node, or may have one that a restored Machine has yet to show. */
    static boolean mayHaveJoined(Member member) {
        return !member.machine().nodeName().isEmpty() || isRestored(member);
    }

    private static boolean holdsNoData(Member member, ClusterState state) {
        if (mayHaveJoined(member)) {
            return false;
        }
        // The provider looks at a pending microVM only now and then, so its guest may have joined etcd already.
        boolean neverRan = member.machine().providerId().isEmpty()
                && (member.hasFailed()
                        || member.microvm()
                                .filter(microvm -> !microvm.providerId().isEmpty())
                                .isEmpty());
        return neverRan || isUninitialized(state.snapshot());
    }

    /** Every sign must agree, and the controller must have said so itself, since a missing status proves nothing. */
    private static boolean isUninitialized(ClusterSnapshot snapshot) {
        CapiObject owner = snapshot.requireControlPlane().owner();
        return owner.observedGeneration() > 0
                && !owner.isTrue(StatusField.INITIALIZED)
                && snapshot.cluster()
                        .filter(cluster -> cluster.holds("ControlPlaneInitialized"))
                        .isEmpty()
                && snapshot.requireControlPlane().members().size() == 1
                && snapshot.machines().stream()
                        .allMatch(member -> member.machine().nodeName().isEmpty());
    }

    /**
     * A move or a restore drops every status. The provider adds a provider id to a MicrovmMachine that exists, so one
     * that has had it from the first was made from a copy.
     */
    private static boolean isRestored(Member member) {
        return !member.machine().providerId().isEmpty()
                && member.microvm().filter(microvm -> microvm.generation() > 1).isEmpty();
    }
}
