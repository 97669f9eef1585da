package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.ContractView;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A control plane of any kind, or a MachineDeployment, with its machines.
 *
 * <p>Just after a change, the owner's counters still describe the time before it. So the machines themselves are
 * compared with the owner's spec, and the counters only have to agree.
 */
public record Group(CapiObject owner, List<Member> members) {
    public boolean isSettled() {
        return !owner.isDeleting()
                && controllerIsDone()
                && members.size() == owner.desiredReplicas()
                && members.stream().allMatch(member -> member.isRunning() && isUpToDate(member));
    }

    private boolean controllerIsDone() {
        int desired = owner.desiredReplicas();
        return isObserved()
                && owner.reportedReplicas() == desired
                && owner.contract()
                        .map(this::isDoneByContract)
                        .orElseGet(() -> upToDateCounters().min().orElse(0) == desired);
    }

    /**
     * Tells whether another provider's control plane is done. Talos does not count its up-to-date machines, and others
     * omit a count of 0, so conditions are checked too.
     */
    private boolean isDoneByContract(ContractView contract) {
        return owner.isTrue(StatusField.INITIALIZED)
                && !contract.reportsOtherVersion()
                && !controllerReportsRollout()
                && upToDateCounters().allMatch(count -> count == owner.desiredReplicas());
    }

    /** Tells whether the owner asks for this version, and all its machines have it. */
    public boolean isAt(String version) {
        return owner.version().equals(version)
                && members.stream().noneMatch(this::hasOtherVersion)
                && owner.contract().filter(ContractView::reportsOtherVersion).isEmpty();
    }

    private boolean hasOtherVersion(Member member) {
        return differs(member.machine().version(), owner.version());
    }

    /**
     * Compares a machine's value with its owner's. An empty value on another provider's control plane matches anything:
     * under Cluster API's contract it need not have a version, and its template may be in an unknown field.
     */
    private boolean differs(String ofMachine, String ofOwner) {
        return !ofMachine.equals(ofOwner)
                && !(ofOwner.isEmpty() && owner.contract().isPresent());
    }

    private boolean isControlPlane() {
        return !owner.is(Kind.DEPLOYMENT);
    }

    /**
     * Tells whether a machine is not being deleted and, as far as the objects show, matches its owner's current spec.
     */
    public boolean isUpToDate(Member member) {
        return !member.machine().isDeleting() && !isOutdated(member);
    }

    /** Tells whether a machine is running, and is known not to be due for replacement. */
    public boolean isRunningUpToDate(Member member) {
        return member.isRunning() && isUpToDate(member) && !hasUnobservedChange();
    }

    /**
     * Tells whether machines are being replaced, either for a reason that the objects show or for one that only the
     * controller knows.
     */
    public boolean isRollingOut() {
        return members.stream().anyMatch(this::isOutdated)
                || hasUnobservedChange()
                || (isObserved() && controllerReportsRollout());
    }

    private boolean controllerReportsRollout() {
        return (owner.holds("RollingOut") && !hasSetCreatedAtRolloutAfter())
                || Condition.of(owner, "MachinesSpecUpToDate").isFalse()
                || upToDateCounters().max().orElse(Integer.MAX_VALUE) < owner.reportedReplicas();
    }

    /**
     * Tells whether a control plane has a change that its controller has not yet observed. Only the controller can tell
     * whether the machines match the new configuration.
     */
    private boolean hasUnobservedChange() {
        return isControlPlane()
                && !isObserved()
                && owner.generation() > 1
                && members.size() == owner.desiredReplicas()
                && owner.reportedReplicas() == members.size()
                && members.stream().allMatch(member -> member.isRunning() && !isOutdated(member));
    }

    private boolean isObserved() {
        return owner.observedGeneration() >= owner.generation()
                || owner.contract()
                        .filter(contract -> !contract.reportsGeneration())
                        .isPresent();
    }

    /** Returns the failed machines, unless a rollout, a scale-down or a health check is about to remove them. */
    public List<Member> failures() {
        List<Member> staying = mustGrowFirst()
                ? members
                : members.stream().filter(this::isUpToDate).toList();
        List<Member> failed = staying.stream().filter(Member::hasFailed).toList();
        return owner.isDeleting() || staying.size() - failed.size() >= owner.desiredReplicas()
                ? List.of()
                : failed.stream().filter(member -> !member.willBeRemediated()).toList();
    }

    /** Tells whether a control plane must add a machine first, which it does not do while any is unhealthy. */
    private boolean mustGrowFirst() {
        return owner.is(Kind.CONTROL_PLANE) && members.size() < owner.desiredReplicas() + owner.surge();
    }

    /** Tells whether a machine is from an earlier version or template, or from before a rollout that is due. */
    public boolean isOutdated(Member member) {
        String template = member.microvm()
                .map(microvm -> microvm.annotation(Keys.CLONED_FROM_NAME))
                .orElse("");
        return hasOtherVersion(member)
                || (!template.isEmpty() && differs(template, owner.infrastructureName()))
                || (owner.is(Kind.DEPLOYMENT)
                        && member.set()
                                .filter(set -> !templateFieldsOf(set).equals(templateFieldsOf(owner)))
                                .isPresent())
                || isOlderThan(member, owner.restartedAt())
                || isDueForRollout(member)
                || (isControlPlane() && isMarkedOutdated(member));
    }

    /** Tells whether a machine was created before a time. A pool's machine counts as being as old as its MachineSet. */
    public static boolean isOlderThan(Member member, Optional<Instant> time) {
        return time.filter(member.set().orElse(member.machine()).created()::isBefore)
                .isPresent();
    }

    /**
     * Tells whether {@code rolloutAfter} has made a machine outdated. The local clock is used only until the controller
     * reports that it is done, so a wrong clock cannot block a wait.
     */
    private boolean isDueForRollout(Member member) {
        Instant created = member.set().orElse(member.machine()).created();
        return owner.rolloutAfter()
                .filter(created::isBefore)
                .filter(after -> isMarkedOutdated(member)
                        || (isStored() && !controllerIsDone() && !after.isAfter(Instant.now())))
                .isPresent();
    }

    private boolean isMarkedOutdated(Member member) {
        return isStored() && member.view().isMarkedOutdated();
    }

    /**
     * Tells whether the owner is stored rather than only planned. A planned owner has no status, and the controllers'
     * reports do not apply to it.
     */
    private boolean isStored() {
        return owner.reportedReplicas() > 0;
    }

    /** Returns the MicrovmMachineTemplate of the owner, and then those that its machines were made from. */
    public List<String> machineTemplatesInUse() {
        Stream<String> ofMachines = members.stream()
                .flatMap(member -> member.microvm().stream())
                .map(microvm -> microvm.annotation(Keys.CLONED_FROM_NAME));
        return Stream.concat(Stream.of(owner.infrastructureName()), ofMachines)
                .distinct()
                .toList();
    }

    /** Returns the KubeadmConfigTemplate of a pool, and then those that its machines were made from. */
    public List<String> configTemplatesInUse() {
        return Stream.concat(Stream.of(owner), members.stream().flatMap(member -> member.set().stream()))
                .map(CapiObject::kubeadmConfigName)
                .distinct()
                .toList();
    }

    private static List<String> templateFieldsOf(CapiObject setOrDeployment) {
        return List.of(
                setOrDeployment.infrastructureName(), setOrDeployment.bootstrapName(), setOrDeployment.failureDomain());
    }

    /** Returns the current and the legacy count of up-to-date replicas. Either may be the last to reflect a change. */
    private IntStream upToDateCounters() {
        return Stream.of(StatusField.UP_TO_DATE_REPLICAS, StatusField.LEGACY_UPDATED_REPLICAS)
                .filter(owner::has)
                .filter(field -> field.equals(StatusField.LEGACY_UPDATED_REPLICAS) || !hasSetCreatedAtRolloutAfter())
                .mapToInt(owner::count);
    }

    /**
     * Tells whether a MachineSet was created in the same second as {@code rolloutAfter}. Cluster API 1.10 keeps such a
     * set, yet its newer counter and conditions call that set's machines outdated for ever.
     */
    private boolean hasSetCreatedAtRolloutAfter() {
        Optional<Long> second = owner.rolloutAfter().map(Instant::getEpochSecond);
        return second.isPresent()
                && owner.has(StatusField.LEGACY_UPDATED_REPLICAS)
                && members.stream()
                        .flatMap(member -> member.set().stream())
                        .anyMatch(set -> set.created().getEpochSecond() == second.get());
    }
}
