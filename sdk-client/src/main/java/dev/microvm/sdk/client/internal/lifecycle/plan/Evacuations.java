package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides the next step of moving one cluster's machines off a host. It uses only the cluster's objects. */
public record Evacuations(ClusterSnapshot snapshot, String host, boolean hostIsGone) {
    /** What a cluster needs next. */
    public enum Need {
        NOTHING,
        /** The evacuation must wait, for the reason given. */
        WAIT,
        /** A person must intervene, for the reason given. */
        HELP,
        /** The MicrovmCluster must be updated to drop the host and to record the microVMs that will be left there. */
        WITHDRAW,
        /** A machine on a live host must be replaced. */
        REPLACE,
        /** Machines on a host that is gone must be deleted without a drain. */
        DISCARD,
        /** The provider's finalizer must be removed from MicrovmMachines on a host that is gone. */
        RELEASE
    }

    /** A need, and the objects that it is about. */
    public record Next(Need need, List<CapiObject> objects, String reason) {
        public boolean writes() {
            return !objects.isEmpty();
        }
    }

    private static final Next DONE = new Next(Need.NOTHING, List.of(), "");

    public List<Member> machines() {
        return snapshot.machines().stream()
                .filter(member -> member.host().equals(Optional.of(host)))
                .toList();
    }

    /** Returns the MicrovmMachines on the host, with or without a Machine. */
    public List<CapiObject> microvms() {
        return Stream.concat(
                        snapshot.microvms().stream()
                                .filter(microvm -> Member.hostOf(microvm).equals(Optional.of(host))),
                        machines().stream().flatMap(member -> member.microvm().stream()))
                .distinct()
                .toList();
    }

    public boolean isListed() {
        return snapshot.infrastructure()
                .filter(found -> new MicrovmClusterView(found).hosts().containsKey(host))
                .isPresent();
    }

    /** Returns the ids of the microVMs that are, or are about to be, left on the host, by their uids. */
    public Tree abandoned() {
        Tree.Builder all = snapshot
                .infrastructure()
                .map(found -> new HostNotes(found).read(HostNotes.ABANDONED).tree(host))
                .orElse(Tree.EMPTY)
                .toBuilder();
        for (CapiObject microvm : hostIsGone ? microvms() : List.<CapiObject>of()) {
            ProviderId.parse(microvm.providerId()).ifPresent(id -> all.put(id.uid(), microvm.name()));
        }
        return all.build().sorted();
    }

    private boolean isDeleting() {
        return snapshot.cluster().map(CapiObject::isDeleting).orElse(true);
    }

    /** Returns why the evacuation must not touch this cluster. */
    public Optional<String> refusal() {
        if (isDeleting() || (!isListed() && machines().isEmpty())) {
            return Optional.empty();
        }
        if (!machines().isEmpty() && snapshot.cluster().orElseThrow().isPaused()) {
            return Optional.of("it is paused; resume it first");
        }
        return (hostIsGone ? lostQuorum() : unmovable())
                .or(() -> snapshot.infrastructure()
                        .flatMap(found -> shortage(found, withdrawn(found)))
                        .map(why -> why + "; add another host first"));
    }

    /**
     * Returns what a cluster would lack if its hosts changed from those of {@code before} to those of {@code after}.
     */
    static Optional<String> shortage(CapiObject before, CapiObject after) {
        Map<String, Boolean> left = new MicrovmClusterView(after).hosts();
        if (left.isEmpty()) {
            return Optional.of("it would have no host left");
        }
        return Optional.of("it would have no host left for its control plane")
                .filter(unused -> !left.containsValue(true)
                        && new MicrovmClusterView(before).hosts().containsValue(true));
    }

    /**
     * Warns if the cluster's control plane must move, and the hosts that remain are too few to keep its machines apart.
     */
    public Optional<String> quorumRisk() {
        if (isDeleting()
                || refusal().isPresent()
                || machines().stream().noneMatch(member -> member.machine().isControlPlaneMachine())) {
            return Optional.empty();
        }
        Map<String, Boolean> hosts = snapshot.infrastructure()
                .map(found -> new MicrovmClusterView(withdrawn(found)).hosts())
                .orElse(Map.of());
        return snapshot.controlPlane().flatMap(group -> Capacity.quorumRisk(group.owner(), hosts));
    }

    private Optional<String> lostQuorum() {
        List<Member> joined = snapshot.controlPlane().stream()
                .flatMap(group -> group.members().stream())
                .filter(NeverStartedMachines::mayHaveJoined)
                .toList();
        List<Member> there = machines();
        long alive = joined.stream()
                .filter(member -> !there.contains(member) && !member.hasFailed())
                .count();
        boolean needsMajority = snapshot.controlPlane()
                .filter(group -> group.owner().has(KubeadmField.EXTERNAL_ETCD))
                .isEmpty();
        return Optional.of("its etcd has lost its quorum, with " + alive + " of " + joined.size()
                        + " members left; bring the host back, or delete the cluster and call abandon again")
                .filter(unused -> joined.stream().anyMatch(there::contains)
                        && (needsMajority ? 2 * alive <= joined.size() : alive == 0));
    }

    /** Returns why a machine on the host would not be replaced on another host. */
    private Optional<String> unmovable() {
        Stream<String> pinned = snapshot.pools().stream()
                .filter(this::isPinned)
                .map(pool -> "its pool " + snapshot.poolName(pool)
                        + " is bound to this host; give the pool another host first");
        Stream<String> unowned = machines().stream()
                .filter(member -> !member.machine().isDeleting() && !hasKnownOwner(member))
                .map(member -> "neither a KubeadmControlPlane nor a pool owns its machine "
                        + member.machine().name() + "; delete that yourself");
        return Stream.concat(pinned, unowned).findFirst();
    }

    private boolean isPinned(Group group) {
        CapiObject owner = group.owner();
        return owner.is(Kind.DEPLOYMENT)
                && !owner.isDeleting()
                && owner.desiredReplicas() > 0
                && owner.failureDomain().equals(host);
    }

    private boolean hasKnownOwner(Member member) {
        return snapshot.groupOf(member)
                .filter(group -> group.owner().contract().isEmpty())
                .isPresent();
    }

    private CapiObject withdrawn(CapiObject infrastructure) {
        HostNotes notes = new HostNotes(infrastructure);
        Set<String> drained = new HashSet<>(notes.drained());
        drained.add(host);
        CapiObject result = isListed() && !isDeleting() ? notes.withDrained(drained) : infrastructure;
        return abandoned().isEmpty()
                ? result
                : new HostNotes(result)
                        .with(
                                HostNotes.ABANDONED,
                                notes.read(HostNotes.ABANDONED).with(host, abandoned()));
    }

    /**
     * Returns the next step. If {@code hadMachines}, the cluster is known to have had machines on the host, and the
     * evacuation waits for their replacements.
     */
    public Next next(boolean hadMachines) {
        Optional<String> refusal = refusal();
        if (refusal.isPresent()) {
            return new Next(Need.HELP, List.of(), refusal.get());
        }
        Optional<CapiObject> changed = snapshot.infrastructure()
                .flatMap(found -> Optional.of(withdrawn(found)).filter(wanted -> !wanted.equals(found)));
        if (changed.isPresent()) {
            return new Next(Need.WITHDRAW, List.of(changed.get()), "the host is being taken off its list");
        }
        List<CapiObject> held = microvms().stream()
                .filter(microvm -> microvm.isDeleting() && microvm.finalizers().contains(Keys.MICROVM_FINALIZER))
                .toList();
        if (hostIsGone && !held.isEmpty()) {
            return new Next(Need.RELEASE, held, "its machines are being released");
        }
        boolean isEmpty = machines().isEmpty() && microvms().isEmpty();
        if (isDeleting()) {
            return isEmpty ? DONE : waitFor("it is being deleted");
        }
        CapiObject cluster = snapshot.cluster().orElseThrow();
        if (cluster.failureDomains().containsKey(host) && !cluster.isPaused()) {
            return waitFor("Cluster API has yet to stop offering the host");
        }
        if (isEmpty) {
            return hadMachines && !snapshot.isRunning() ? waitFor("its new machines are starting") : DONE;
        }
        return hostIsGone ? discard() : replaceOne();
    }

    /**
     * Deletes the dead host's machines. The workers are already dead and are deleted together, and etcd members one at
     * a time.
     */
    private Next discard() {
        if (!snapshot.isReachable()) {
            return waitFor("its API server does not answer");
        }
        List<Member> movable = machines().stream()
                .filter(member -> member.machine().isDeleting()
                        || (hasKnownOwner(member)
                                && snapshot.groupOf(member)
                                        .filter(this::isPinned)
                                        .isEmpty()))
                .toList();
        boolean etcdIsBusy = snapshot.machines().stream()
                .map(Member::machine)
                .anyMatch(machine -> machine.isControlPlaneMachine() && machine.isDeleting());
        List<CapiObject> all = movable.stream().map(Member::machine).toList();
        List<CapiObject> due = Stream.concat(
                        all.stream()
                                .filter(machine -> machine.isDeleting()
                                        ? !machine.hasAnnotation(Keys.SKIP_DRAIN)
                                        : !machine.isControlPlaneMachine()),
                        all.stream()
                                .filter(machine -> machine.isControlPlaneMachine() && !etcdIsBusy)
                                .sorted(Comparator.comparing(CapiObject::name))
                                .limit(1))
                .toList();
        if (!due.isEmpty()) {
            return new Next(Need.DISCARD, due, "its machines are being deleted");
        }
        return unmovable()
                .filter(unused -> movable.isEmpty())
                .map(why -> new Next(Need.HELP, List.of(), why))
                .orElseGet(() -> waitFor("its machines are being deleted"));
    }

    private Next replaceOne() {
        Optional<Member> leaving = snapshot.machines().stream()
                .filter(member -> member.machine().isDeleting())
                .findFirst();
        if (leaving.isPresent()) {
            return waitFor("its machine " + leaving.get().machine().name() + " is being deleted");
        }
        if (Pending.on(snapshot.cluster()).exists()) {
            return waitFor("an apply, an upgrade or a restart has steps left; wait on it or call continueSteps()");
        }
        // The order is deterministic, so every process picks the same machine.
        Optional<Member> chosen = machines().stream()
                .min(Comparator.comparing((Member member) -> !isBroken(member))
                        .thenComparing(member -> !member.machine().isControlPlaneMachine())
                        .thenComparing(member -> member.machine().name()));
        if (chosen.isEmpty() || !(isBroken(chosen.get()) || isSteady(chosen.get()))) {
            return waitFor("not all of its machines are up to date and ready");
        }
        return Replacements.obstacle(snapshot, chosen.get())
                .map(Evacuations::waitFor)
                .orElseGet(() -> new Next(
                        Need.REPLACE,
                        List.of(chosen.get().machine()),
                        "its machine " + chosen.get().machine().name() + " is being replaced"));
    }

    private static boolean isBroken(Member member) {
        return member.hasFailed() || member.view().hasLostNode();
    }

    /**
     * Tells whether the cluster is healthy enough to replace a machine. Readiness matters only if that machine is
     * Ready, because a cluster without a CNI has no Ready Node and no Pod to lose.
     */
    private boolean isSteady(Member chosen) {
        return snapshot.isRunning()
                && snapshot.isReachable()
                && (!chosen.isReady()
                        || snapshot.machines().stream()
                                .allMatch(member ->
                                        member.isReady() || member.host().equals(Optional.of(host))));
    }

    private static Next waitFor(String reason) {
        return new Next(Need.WAIT, List.of(), reason);
    }
}
