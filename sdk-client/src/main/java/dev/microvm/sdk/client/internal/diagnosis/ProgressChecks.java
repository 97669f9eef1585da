package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.converge.Pending;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.capi.StatusField;
import dev.microvm.sdk.model.internal.meta.Timestamps;
import dev.microvm.sdk.model.internal.node.KubeadmSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;

/** Looks at the steps that Cluster API itself takes, before and after the microVMs. */
record ProgressChecks(Inquiry inquiry, ClusterFacts facts) {
    private static final Duration USUAL_RECONCILE = Duration.ofMinutes(2);
    private static final Duration USUAL_CNI_START = Duration.ofMinutes(5);

    void versionSkew() {
        List<Sign> signs = new ArrayList<>();
        for (Member member : facts.staying()) {
            String running = member.machine().tree().string("status", "nodeInfo", "kubeletVersion");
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
                String waitsFor = infrastructure.owner(Kind.CLUSTER).isEmpty()
                                || infrastructure.tree().isTrue("status", "ready")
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
            if (hasBootstrapData(member)) {
                continue;
            }
            if (waitsForControlPlane(member)) {
                signs.add(new Sign(machine + " waits for the first control-plane node", false));
            } else {
                Instant since = Collections.max(
                        List.of(machine.created(), MicrovmChecks.since(cluster, "ControlPlaneInitialized")));
                signs.add(inquiry.waiting(machine + " has no bootstrap Secret", since, USUAL_RECONCILE));
            }
        }
        inquiry.report(
                CauseCode.WAITING_FOR_BOOTSTRAP_DATA,
                "Machines have no bootstrap data, so they have no microVM yet.",
                signs,
                "Workers get theirs once the control plane answers. Otherwise read the machine's KubeadmConfig, and check that the kubeadm bootstrap controller runs.");
    }

    private static boolean hasBootstrapData(Member member) {
        return !member.machine()
                .machineSpec()
                .string("bootstrap", "dataSecretName")
                .isEmpty();
    }

    private boolean waitsForControlPlane(Member member) {
        return !member.machine().isControlPlaneMachine()
                && facts.snapshot()
                        .controlPlane()
                        .filter(group -> group.owner().isTrue(StatusField.INITIALIZED))
                        .isEmpty();
    }

    /** Nodes are never Ready at first, so this waits until every machine has one. */
    void readiness() {
        List<Member> machines = facts.staying();
        List<Member> unready =
                machines.stream().filter(member -> !member.isReady()).toList();
        if (unready.isEmpty() || !machines.stream().allMatch(Member::isRunning)) {
            return;
        }
        List<Sign> signs = new ArrayList<>();
        boolean none = unready.size() == machines.size();
        if (none && !isCniInstalledAtBoot() && facts.resourceSets().isEmpty() && facts.couldRead(Kind.RESOURCE_SET)) {
            signs.add(Inquiry.certain(
                    "No ClusterResourceSet selects the cluster, so nothing here installs a network plugin"));
        }
        for (Member member : unready) {
            String message = member.machine()
                    .legacyCondition("NodeHealthy")
                    .string("message")
                    .replaceAll("\\s+", " ");
            signs.add(inquiry.waiting(
                    "Node " + member.machine().nodeName() + " is not Ready" + (message.isEmpty() ? "" : ": " + message),
                    MicrovmChecks.since(member.machine(), "NodeHealthy"),
                    USUAL_CNI_START));
        }
        if (none) {
            inquiry.report(
                    CauseCode.NO_CNI,
                    "No Node is Ready, as is the case without a network plugin. Pools cannot be rolled over either.",
                    signs,
                    "Add a CNI as an add-on of the blueprint, or install one with the cluster's kubeconfig. If there is one, read its Pods' logs.");
        } else {
            inquiry.report(
                    CauseCode.NODE_NOT_READY,
                    "Some Nodes are not Ready.",
                    signs,
                    "Describe those Nodes with the cluster's kubeconfig. Deleting a Machine replaces it.");
        }
    }

    private boolean isCniInstalledAtBoot() {
        return facts.snapshot()
                .controlPlane()
                .filter(group -> KubeadmSpec.of(group.owner().tree()).installsCni())
                .isPresent();
    }

    /** Says what an unfinished cluster waits for, where no other check has. */
    void otherwise() {
        ClusterSnapshot snapshot = facts.snapshot();
        // That workers wait for the control plane does not say what the control plane waits for.
        boolean explained = inquiry.hasCausesBesides(CauseCode.WAITING_FOR_BOOTSTRAP_DATA)
                || facts.staying().stream()
                        .anyMatch(member -> !hasBootstrapData(member) && !waitsForControlPlane(member));
        if (explained || !facts.couldRead(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE)) {
            return;
        }
        Instant lastChange = facts.objects().stream()
                .map(ProgressChecks::lastChange)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (snapshot.isRunning()) {
            inquiry.report(
                    CauseCode.STEPS_PENDING,
                    "An apply or upgrade has left steps that can now be taken.",
                    Pending.on(snapshot.cluster()).steps().stream()
                            .map(step -> inquiry.waiting(step, lastChange, USUAL_RECONCILE))
                            .toList(),
                    "Make the same call to apply or upgrade again.");
            return;
        }
        List<Sign> signs = new ArrayList<>();
        facts.staying().stream()
                .filter(ProgressChecks::hasBootstrapData)
                .flatMap(member -> member.microvm().stream())
                .filter(microvm -> !microvm.finalizers().contains(Keys.MICROVM_FINALIZER))
                .forEach(microvm -> signs.add(inquiry.waiting(
                        microvm + " has its bootstrap data, but the provider has not taken it up",
                        lastChange,
                        USUAL_RECONCILE)));
        for (Group group : snapshot.groups()) {
            if (!group.isSettled()) {
                long done = group.members().stream()
                        .filter(member -> member.isRunning() && group.isUpToDate(member))
                        .count();
                signs.add(inquiry.waiting(
                        group.owner() + " has " + group.members().size() + " machines, " + done
                                + " of them running and up to date, and wants "
                                + group.owner().desiredReplicas(),
                        lastChange,
                        USUAL_RECONCILE));
            }
        }
        if (signs.isEmpty()) {
            signs.add(
                    inquiry.waiting(snapshot.cluster().orElseThrow() + " is not running", lastChange, USUAL_RECONCILE));
        }
        inquiry.report(
                CauseCode.WAITING_FOR_CONTROLLERS,
                "Nothing is seen to be wrong, but the controllers have not finished.",
                signs,
                "If this lasts, read the conditions of these objects and the logs of the provider and of Cluster API's controllers.");
    }

    /** Returns the latest write that an object shows. Only its managed fields tell when its spec was changed. */
    private static Instant lastChange(CapiObject object) {
        return object.tree().trees("metadata", "managedFields").stream()
                .flatMap(entry -> Timestamps.parse(entry.string("time")).stream())
                .max(Comparator.naturalOrder())
                .orElse(object.created());
    }

    private static boolean compare(String one, String other, BiPredicate<KubernetesVersion, KubernetesVersion> test) {
        return KubernetesVersion.parse(one)
                .flatMap(a -> KubernetesVersion.parse(other).filter(b -> test.test(a, b)))
                .isPresent();
    }
}
