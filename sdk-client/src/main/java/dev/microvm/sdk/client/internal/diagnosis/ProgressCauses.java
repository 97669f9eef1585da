package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Looks at the steps that Cluster API itself takes, before and after the microVMs. */
record ProgressCauses(Inquiry inquiry, ClusterFacts facts) {
    private static final Duration USUAL_RECONCILE = Duration.ofMinutes(2);

    /** None of these causes by itself explains what an unfinished cluster is waiting for. */
    private static final Set<CauseCode> SIDE_CAUSES = Set.of(
            CauseCode.MICROVM_FAILED,
            CauseCode.WAITING_FOR_BOOTSTRAP_DATA,
            CauseCode.ADDON_NOT_APPLIED,
            CauseCode.FAILURE_REPORTED);

    void versionSkew() {
        List<Sign> signs = new ArrayList<>();
        for (Member member : facts.staying()) {
            String running = member.view().kubeletVersion();
            if (compare(running, member.machine().version(), (a, b) -> a.compareTo(b) < 0 || a.minorsAhead(b) != 0)) {
                signs.add(Inquiry.certain(member.machine() + " asks for "
                        + member.machine().version() + ", but its root image runs " + running));
            }
        }
        facts.snapshot().controlPlane().ifPresent(controlPlane -> {
            String version = controlPlane.owner().version();
            for (Group pool : facts.snapshot().pools()) {
                // A pool may lag while the control plane is upgraded, but it then gets no new machine.
                boolean needsMachines =
                        pool.members().stream().filter(pool::isUpToDate).count()
                                < pool.owner().desiredReplicas();
                if (needsMachines && compare(pool.owner().version(), version, (a, b) -> a.minorsAhead(b) != 0)) {
                    signs.add(new Sign(
                            pool.owner() + " needs machines of " + pool.owner().version()
                                    + ", but the control plane is at " + version,
                            !Pending.on(facts.snapshot().cluster()).exists()));
                }
            }
        });
        inquiry.report(
                CauseCode.VERSION_SKEW,
                "Kubernetes versions do not go together, and Cluster API holds back new workers while that lasts.",
                signs,
                "Give the pools the control plane's minor version, and every machine a root image that has its version.");
    }

    void infrastructure() {
        ClusterSnapshot snapshot = facts.snapshot();
        CapiObject cluster = snapshot.cluster().orElseThrow();
        List<Sign> signs = new ArrayList<>();
        snapshot.infrastructure().ifPresent(infrastructure -> {
            if (!cluster.hasEndpoint() && !infrastructure.hasEndpoint()) {
                signs.add(Inquiry.certain("Neither " + cluster + " nor " + infrastructure
                        + " has a controlPlaneEndpoint with host and port"));
            } else if (!cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)) {
                String waitsFor =
                        infrastructure.owner(Kind.CLUSTER).isEmpty() || infrastructure.isTrue(ProviderField.READY)
                                ? "Cluster API's own controller"
                                : "the provider's controller";
                signs.add(inquiry.waiting(
                        infrastructure + " waits for " + waitsFor, infrastructure.created(), USUAL_RECONCILE));
            }
        });
        inquiry.report(
                CauseCode.WAITING_FOR_INFRASTRUCTURE,
                "The cluster's infrastructure is not ready, so no machine can start.",
                signs,
                "This takes seconds once there is an endpoint, and calls no host. If it lasts, check that the controllers run.");
    }

    void bootstrapData() {
        CapiObject cluster = facts.snapshot().cluster().orElseThrow();
        List<Sign> signs = new ArrayList<>();
        for (Member member : facts.staying()) {
            CapiObject machine = member.machine();
            if (member.view().hasBootstrapData()) {
                continue;
            }
            if (waitsForControlPlane(member)) {
                signs.add(new Sign(machine + " waits for the first control-plane node", false));
            } else {
                Instant since = Collections.max(List.of(
                        machine.created(), cluster.controlPlaneInitialized().since()));
                String why = member.view().bootstrapReady().message();
                signs.add(inquiry.waiting(
                        machine + " has no bootstrap Secret" + (why.isEmpty() ? "" : ": " + why),
                        since,
                        USUAL_RECONCILE));
            }
        }
        inquiry.report(
                CauseCode.WAITING_FOR_BOOTSTRAP_DATA,
                "Machines have no bootstrap data, so they have no microVM yet.",
                signs,
                "Workers get theirs once the control plane answers. Otherwise read the machine's bootstrap config, such as its KubeadmConfig, and check that the bootstrap controller runs.");
    }

    /**
     * Tells whether a worker is waiting for the control plane to initialize. The bootstrap controller reads that from
     * the Cluster, which is updated a moment after the control plane.
     */
    private boolean waitsForControlPlane(Member member) {
        ClusterSnapshot snapshot = facts.snapshot();
        boolean initialized = snapshot.controlPlane()
                        .filter(group -> group.owner().isTrue(StatusField.INITIALIZED))
                        .isPresent()
                && !snapshot.cluster().orElseThrow().controlPlaneInitialized().isFalse();
        return !member.machine().isControlPlaneMachine() && !initialized;
    }

    /** Reports what an unfinished cluster is waiting for, if no other check has explained it. */
    void otherwise() {
        ClusterSnapshot snapshot = facts.snapshot();
        boolean explained = inquiry.hasCausesBesides(SIDE_CAUSES)
                || !snapshot.failures().isEmpty()
                || facts.staying().stream().anyMatch(Member::willBeRemediated)
                || facts.staying().stream()
                        .anyMatch(member -> !member.view().hasBootstrapData() && !waitsForControlPlane(member));
        if (explained || !facts.couldRead(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE)) {
            return;
        }
        boolean stepsRemain = Pending.on(snapshot.cluster()).exists();
        if (snapshot.isRunning() && snapshot.isReachable() && !stepsRemain) {
            return;
        }
        Instant lastChange = facts.objects().stream()
                .map(ProgressCauses::lastChange)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (snapshot.isRunning() && stepsRemain) {
            inquiry.report(
                    CauseCode.STEPS_PENDING,
                    "An apply or upgrade has left steps that can now be taken.",
                    Pending.on(snapshot.cluster()).steps().stream()
                            .map(step -> inquiry.waiting(step, lastChange, USUAL_RECONCILE))
                            .toList(),
                    "Call continueSteps(), or make the same call to apply or upgrade again.");
            return;
        }
        List<Sign> signs = new ArrayList<>();
        facts.staying().stream()
                .filter(member -> member.view().hasBootstrapData())
                .flatMap(member -> member.microvm().stream())
                .filter(microvm -> !microvm.finalizers().contains(Keys.MICROVM_FINALIZER))
                .forEach(microvm -> signs.add(inquiry.waiting(
                        microvm + " has its bootstrap data, but the provider has not taken it up",
                        lastChange,
                        USUAL_RECONCILE)));
        for (Group group : snapshot.groups()) {
            if (!group.isSettled()) {
                long done = group.members().stream()
                        .filter(group::isRunningUpToDate)
                        .count();
                signs.add(inquiry.waiting(
                        group.owner() + " has " + group.members().size() + " machines, " + done
                                + " of them running and up to date, and wants "
                                + group.owner().desiredReplicas() + obstacleOf(group),
                        lastChange,
                        USUAL_RECONCILE));
            }
        }
        if (signs.isEmpty()) {
            CapiObject cluster = snapshot.cluster().orElseThrow();
            String evidence = snapshot.isRunning() ? cluster.connectionProbe().toString() : cluster + " is not running";
            signs.add(inquiry.waiting(evidence, lastChange, USUAL_RECONCILE));
        }
        inquiry.report(
                CauseCode.WAITING_FOR_CONTROLLERS,
                "The controllers have not finished.",
                signs,
                "If this lasts, read the conditions of these objects and the logs of the provider and of Cluster API's controllers.");
    }

    /** Returns what a controller says that it waits for before it adds or removes a machine, or an empty string. */
    private String obstacleOf(Group group) {
        Stream<CapiObject> sets = facts.snapshot().machineSets().stream()
                .filter(set -> set.owner(Kind.DEPLOYMENT)
                        .equals(Optional.of(group.owner().name())));
        return Stream.concat(Stream.of(group.owner()), sets)
                .flatMap(object -> Stream.of(Condition.of(object, "ScalingUp"), Condition.of(object, "ScalingDown")))
                .filter(scaling -> scaling.isTrue() && scaling.message().contains("is blocked"))
                .map(scaling -> ". " + scaling.message())
                .findFirst()
                .orElse("");
    }

    /** Returns the time of an object's latest visible write. Only its managed fields tell when its spec was changed. */
    private static Instant lastChange(CapiObject object) {
        return Stream.concat(
                        object.tree().trees("metadata", "managedFields").stream()
                                .flatMap(entry -> Timestamps.parse(entry.string("time")).stream()),
                        Condition.allOf(object).stream().map(Condition::since))
                .max(Comparator.naturalOrder())
                .orElse(object.created());
    }

    private static boolean compare(String one, String other, BiPredicate<KubernetesVersion, KubernetesVersion> test) {
        return KubernetesVersion.parse(one)
                .flatMap(a -> KubernetesVersion.parse(other).filter(b -> test.test(a, b)))
                .isPresent();
    }
}
