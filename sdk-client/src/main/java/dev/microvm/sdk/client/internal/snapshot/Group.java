package dev.microvm.sdk.client.internal.snapshot;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;

/**
 * A KubeadmControlPlane or a MachineDeployment, with its machines.
 *
 * <p>Just after a change, the owner's counters still describe the time before it. So the machines themselves are
 * compared with the owner's spec, and the counters are asked only to agree.
 */
public record Group(CapiObject owner, List<Member> members) {
    public boolean isSettled() {
        int desired = owner.desiredReplicas();
        return !owner.isDeleting()
                && owner.observedGeneration() >= owner.generation()
                && owner.tree().integer("status", "replicas").orElse(0) == desired
                && reportedUpToDate() == desired
                && members.size() == desired
                && members.stream().allMatch(member -> member.isRunning() && isUpToDate(member));
    }

    /** Tells whether a machine stays, and was made from the present version and templates as far as its objects show. */
    public boolean isUpToDate(Member member) {
        return !member.machine().isDeleting() && !isOutdated(member);
    }

    /** Tells whether machines are being replaced, for what the objects show or for what only the controller knows. */
    public boolean isRollingOut() {
        return members.stream().anyMatch(this::isOutdated)
                || (owner.observedGeneration() >= owner.generation()
                        && (owner.holds("RollingOut") || isFalse(owner.legacyCondition("MachinesSpecUpToDate"))));
    }

    /** Returns the failed machines, unless a rollout or a scale-down is about to take them. */
    public List<Member> failures() {
        List<Member> staying = mustGrowFirst()
                ? members
                : members.stream().filter(this::isUpToDate).toList();
        List<Member> failed = staying.stream().filter(Member::hasFailed).toList();
        return owner.isDeleting() || staying.size() - failed.size() >= owner.desiredReplicas() ? List.of() : failed;
    }

    /** A control plane replaces a machine by first adding one, which it does not do while any is unhealthy. */
    private boolean mustGrowFirst() {
        return owner.is(Kind.CONTROL_PLANE)
                && members.size()
                        < owner.desiredReplicas() + owner.layout().controlPlaneSurge(Field.root(owner.tree()));
    }

    /** Tells whether a machine was made from an earlier version or template, as far as its objects show. */
    public boolean isOutdated(Member member) {
        String template = member.microvm()
                .map(microvm -> microvm.annotation(Keys.CLONED_FROM_NAME))
                .orElse("");
        return !member.machine().version().equals(owner.version())
                || !(template.isEmpty() || template.equals(owner.infrastructureName()))
                || (owner.is(Kind.DEPLOYMENT)
                        && member.set()
                                .filter(set -> !recipeOf(set).equals(recipeOf(owner)))
                                .isPresent());
    }

    private static List<String> recipeOf(CapiObject setOrDeployment) {
        return List.of(
                setOrDeployment.infrastructureName(),
                setOrDeployment.bootstrapName(),
                setOrDeployment.machineSpec().string("failureDomain"));
    }

    private int reportedUpToDate() {
        boolean hasNewerCounter = owner.tree().at(StatusField.UP_TO_DATE_REPLICAS.path(owner.layout())) != null;
        return owner.count(hasNewerCounter ? StatusField.UP_TO_DATE_REPLICAS : StatusField.LEGACY_UPDATED_REPLICAS);
    }

    private static boolean isFalse(Tree condition) {
        return condition.string("status").equals("False");
    }
}
