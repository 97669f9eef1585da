package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Contents;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a write does to the machines of a control plane or a pool.
 *
 * @param before the stored owner, in the API version of {@code after}
 */
record Rollout(Group stored, CapiObject before, CapiObject after) {
    /** The parts of a kubeadm spec that a control plane changes without replacing a machine. */
    private static final List<ApiField> CHANGED_IN_PLACE = List.of(
            KubeadmField.DNS,
            KubeadmField.DISCOVERY,
            KubeadmField.Step.INIT.healthCheckSeconds(),
            KubeadmField.Step.JOIN.healthCheckSeconds());

    static Rollout unchanged(Group group) {
        return new Rollout(group, group.owner(), group.owner());
    }

    /** Returns the machines that are not already being deleted. */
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

        // The controller's status describes the old spec, so it is left out of the comparison.
        return kubeadmSpecChanges()
                || Group.isOlderThan(member, after.rolloutAfter())
                || providerSpecChanges()
                || new Group(new CapiObject(after.tree().without("status")), stored.members()).isOutdated(member);
    }

    /**
     * Counts the machines that the write replaces or deletes.
     *
     * @param neverStarted those that the step deletes itself
     */
    Optional<Disruption> disruption(String pool, List<Member> neverStarted) {
        List<String> reasons = new ArrayList<>(after.replacesOnlyOnDelete() ? List.of() : reasons());
        boolean rolls = !reasons.isEmpty();
        int size = after.desiredReplicas();
        if (size < before.desiredReplicas()) {
            reasons.add("it shrinks from " + before.desiredReplicas() + " to " + size);
        }
        if (!neverStarted.isEmpty()) {
            reasons.add("a machine never started");
        }
        int present = members().size();
        int kept = (int) members().stream()
                .filter(member -> !neverStarted.contains(member) && !(rolls && outdates(member)))
                .count();
        int replaced = Math.min(present, size) - Math.min(kept, size);
        int deleted = reasons.isEmpty() ? 0 : Math.max(0, present - size);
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
        if (providerSpecChanges()) {
            reasons.add("its configuration changes, for which its provider may replace machines");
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

    /**
     * Tells whether another provider's control-plane spec changes. Cluster API's contract does not say which of its
     * fields replace machines, so any of them may.
     */
    private boolean providerSpecChanges() {
        if (after.contract().isEmpty()) {
            return false;
        }
        Function<CapiObject, Tree> rest = owner -> owner.withVersion("any")
                .withInfrastructureName("any")
                .without(GroupField.REPLICAS)
                .tree()
                .tree("spec");
        return !Contents.areEqual(rest.apply(before), rest.apply(after));
    }

    private static Tree kubeadmSpec(CapiObject controlPlane) {
        CapiObject rest = controlPlane;
        for (ApiField field : CHANGED_IN_PLACE) {
            rest = rest.without(field);
        }
        return rest.tree(KubeadmField.SPEC);
    }
}
