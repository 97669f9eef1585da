package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a write does to the machines of a control plane or a pool.
 *
 * @param before the stored owner, in the version of {@code after}
 */
record Rollout(Group stored, CapiObject before, CapiObject after) {
    /** The parts of a kubeadm spec that a control plane changes without replacing a machine. */
    private static final List<List<String>> CHANGED_IN_PLACE =
            List.of(List.of("clusterConfiguration", "dns"), List.of("joinConfiguration", "discovery"));

    /** Returns the machines that are not going already. */
    List<Member> members() {
        return stored.members().stream()
                .filter(member -> !member.machine().isDeleting())
                .toList();
    }

    boolean addsMachines() {
        return after.desiredReplicas() > before.desiredReplicas() || !reasons().isEmpty();
    }

    /** Tells whether a machine is not what the owner would make after the write. */
    boolean outdates(Member member) {
        if (reasons().isEmpty()) {
            return stored.isOutdated(member);
        }
        // What the controller has said of the machines is about the old spec.
        return kubeadmSpecChanges()
                || new Group(new CapiObject(after.tree().without("status")), stored.members()).isOutdated(member);
    }

    /**
     * Counts the machines that go because of the write.
     *
     * @param neverStarted how many of them the step deletes itself
     */
    Optional<Disruption> disruption(String pool, int neverStarted) {
        List<String> reasons = new ArrayList<>(reasons());
        int size = after.desiredReplicas();
        int present = members().size();
        int kept = (int) members().stream().filter(member -> !outdates(member)).count();
        int replaced = reasons.isEmpty() ? 0 : Math.min(present, size) - Math.min(kept, size);
        int deleted = reasons.isEmpty() && size >= before.desiredReplicas() ? 0 : Math.max(0, present - size);
        if (size < before.desiredReplicas()) {
            reasons.add("it shrinks from " + before.desiredReplicas() + " to " + size);
        }
        if (neverStarted > replaced + deleted) {
            replaced = neverStarted - deleted;
            reasons.add("a machine that never started is out of date");
        }
        return replaced + deleted == 0
                ? Optional.empty()
                : Optional.of(Disruption.builder()
                        .pool(pool)
                        .machinesReplaced(replaced)
                        .machinesDeleted(deleted)
                        .reason(String.join("; ", reasons))
                        .build());
    }

    private List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        if (!before.version().equals(after.version())) {
            reasons.add("Kubernetes goes from " + before.version() + " to " + after.version());
        }
        if (!before.infrastructureName().equals(after.infrastructureName())) {
            reasons.add("the machine profile changes");
        }
        if (!before.bootstrapName().equals(after.bootstrapName()) || kubeadmSpecChanges()) {
            reasons.add("the kubeadm configuration changes");
        }
        if (!before.failureDomain().equals(after.failureDomain())) {
            reasons.add("its host changes");
        }
        if (after.rolloutAfter().isPresent() && !after.rolloutAfter().equals(before.rolloutAfter())) {
            reasons.add("a rollout is asked for");
        }
        return reasons;
    }

    private boolean kubeadmSpecChanges() {
        return after.is(Kind.CONTROL_PLANE) && !Contents.areEqual(kubeadmSpec(before), kubeadmSpec(after));
    }

    private static Tree kubeadmSpec(CapiObject controlPlane) {
        Tree spec = Layout.kubeadmSpec(Field.root(controlPlane.tree())).tree();
        for (List<String> path : CHANGED_IN_PLACE) {
            spec = spec.without(path.toArray(String[]::new));
        }
        return spec;
    }
}
