package dev.microvm.sdk.client.internal.host;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.host.AbandonedMicrovm;
import dev.microvm.sdk.client.host.Evacuation;
import dev.microvm.sdk.client.host.EvacuationStatus;
import dev.microvm.sdk.client.internal.lifecycle.execute.Finalizers;
import dev.microvm.sdk.client.internal.lifecycle.execute.MachineReplacement;
import dev.microvm.sdk.client.internal.lifecycle.plan.Evacuations;
import dev.microvm.sdk.client.internal.lifecycle.plan.Replacements;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the steps that {@link Evacuations} decides on. Its in-memory state only adds detail to the status. */
final class DefaultEvacuation implements Evacuation {

    private static final int ATTEMPTS = 20;

    private final AllClusters all;
    private final String host;
    private final boolean hostIsGone;
    private final Set<String> hadMachines = ConcurrentHashMap.newKeySet();
    private final Set<String> withdrawnFrom = ConcurrentHashMap.newKeySet();
    private final Set<AbandonedMicrovm> abandoned = ConcurrentHashMap.newKeySet();

    DefaultEvacuation(AllClusters all, String host, boolean hostIsGone) {
        this.all = all;
        this.host = host;
        this.hostIsGone = hostIsGone;
    }

    /** Removes the host from every cluster's list, and takes any other step that is safe now. */
    Evacuation begin(List<ClusterSnapshot> clusters) {
        statusOf(clusters);
        for (ClusterSnapshot cluster : clusters) {
            new Evacuations(cluster, host, hostIsGone)
                    .quorumRisk()
                    .map(risk -> "Cluster " + AllClusters.nameOf(cluster) + " is leaving " + host + ". " + risk
                            + ". Restore or add a host, and then call restart() to spread them again")
                    .ifPresent(all.api().warnings());
        }
        clusters.stream().filter(cluster -> next(cluster).writes()).forEach(cluster -> step(all.siteOf(cluster)));
        return this;
    }

    private Evacuations.Next next(ClusterSnapshot cluster) {
        Evacuations evacuation = new Evacuations(cluster, host, hostIsGone);
        if (!evacuation.machines().isEmpty()) {
            hadMachines.add(AllClusters.nameOf(cluster));
        }
        if (evacuation.refusal().isEmpty()) {
            abandoned(evacuation).forEach(abandoned::add);
        }
        return evacuation.next(hadMachines.contains(AllClusters.nameOf(cluster)));
    }

    static Stream<AbandonedMicrovm> abandoned(Evacuations evacuation) {
        return evacuation.abandoned().stringMap().entrySet().stream()
                .map(microvm -> AbandonedMicrovm.builder()
                        .namespace(evacuation.snapshot().namespace())
                        .id(microvm.getValue())
                        .uid(microvm.getKey())
                        .build());
    }

    /**
     * Takes one step, and tells whether it wrote anything. It reads the cluster again first, since a watch may lag
     * behind the last write.
     */
    private boolean step(ClusterSite site) {
        for (int attempt = 1; ; attempt++) {
            ClusterSnapshot cluster = site.read();
            Evacuations.Next next = next(cluster);
            requireNotRestored(cluster);
            try {
                next.objects().forEach(object -> write(site, cluster, next.need(), object));
                return next.writes();
            } catch (ConflictException | NotFoundException e) {
                if (attempt == ATTEMPTS || next.need() == Evacuations.Need.REPLACE) {
                    throw e;
                }
            }
        }
    }

    private void requireNotRestored(ClusterSnapshot cluster) {
        if (new Evacuations(cluster, host, hostIsGone).isListed()
                && cluster.infrastructure()
                        .map(CapiObject::uid)
                        .filter(withdrawnFrom::contains)
                        .isPresent()) {
            throw new WaitFailedException("Stopped moving machines off " + host + ": it is back in the list of cluster "
                    + AllClusters.nameOf(cluster));
        }
        cluster.infrastructure()
                .filter(found -> new HostNotes(found).drained().contains(host))
                .ifPresent(found -> withdrawnFrom.add(found.uid()));
    }

    private void write(ClusterSite site, ClusterSnapshot cluster, Evacuations.Need need, CapiObject object) {
        switch (need) {
            case WITHDRAW -> {
                site.resources(Kind.MICROVM_CLUSTER).update(Unstructured.fromTree(object.tree()));
                if (new HostNotes(object).drained().contains(host)) {
                    withdrawnFrom.add(object.uid());
                }
            }
            case RELEASE -> Finalizers.abandon(site, object);
            case DISCARD -> {
                // No Pod can be evicted from a dead Node, and a disruption budget would hold the drain for ever.
                Tree skips = Tree.of(
                        "uid",
                        object.uid(),
                        "annotations",
                        Tree.of(Keys.SKIP_DRAIN, "true", Keys.SKIP_VOLUME_DETACH, "true"));
                site.resources(Kind.MACHINE).patch(object.name(), Patch.merge(Tree.of("metadata", skips)));
                Finalizers.deleteByUid(site.resources(Kind.MACHINE), object);
            }
            default ->
                MachineReplacement.begin(
                        site, cluster, Replacements.find(cluster, object.name()).orElseThrow());
        }
    }

    @Override
    public EvacuationStatus status() {
        return statusOf(all.read());
    }

    private EvacuationStatus statusOf(List<ClusterSnapshot> clusters) {
        EvacuationStatus.Builder status = EvacuationStatus.builder().host(host);
        for (ClusterSnapshot cluster : clusters) {
            new Evacuations(cluster, host, hostIsGone)
                    .machines().stream()
                            .map(member ->
                                    cluster.namespace() + "/" + member.machine().name())
                            .sorted()
                            .forEach(status::addMachine);
            Evacuations.Next next = next(cluster);
            if (next.need() == Evacuations.Need.HELP) {
                status.putRefused(AllClusters.nameOf(cluster), next.reason());
            } else if (next.need() != Evacuations.Need.NOTHING) {
                status.putWaiting(AllClusters.nameOf(cluster), next.reason());
            }
        }
        return status.abandonedMicrovms(abandoned.stream()
                        .sorted(Comparator.comparing(AbandonedMicrovm::uid))
                        .toList())
                .build();
    }

    @Override
    public EvacuationStatus await(Duration timeout) {
        return await(timeout, status -> {});
    }

    @Override
    public EvacuationStatus await(Duration timeout, Consumer<? super EvacuationStatus> progress) {
        Wait wait = new Wait(Deadline.after(timeout), requireNonNull(progress, "progress"));
        return wait.waiter.await(wait);
    }

    private final class Wait implements Waiter.Goal<EvacuationStatus> {
        private final String activity = "waiting for " + host + " to be " + (hostIsGone ? "abandoned" : "drained");
        private final Deadline deadline;
        private final Consumer<? super EvacuationStatus> progress;
        private final Waiter waiter;
        private @Nullable EvacuationStatus latest;
        private String setback = "";

        Wait(Deadline deadline, Consumer<? super EvacuationStatus> progress) {
            this.deadline = deadline;
            this.progress = progress;
            this.waiter = new Waiter(all.api().informers(), deadline, activity);
        }

        @Override
        public Optional<EvacuationStatus> check() {
            List<ClusterSnapshot> clusters = all.seenBy(waiter);
            EvacuationStatus status = statusOf(clusters);
            if (!status.equals(latest)) {
                latest = status;
                progress.accept(status);
            }
            List<ClusterSnapshot> due =
                    clusters.stream().filter(cluster -> next(cluster).writes()).toList();
            if (due.isEmpty() && status.waiting().isEmpty()) {
                return confirmedEnd();
            }
            if (!due.isEmpty() && !deadline.hasPassed()) {
                waiter.checkAgain(takeSteps(due));
            }
            return Optional.empty();
        }

        private boolean takeSteps(List<ClusterSnapshot> due) {
            boolean wrote = false;
            for (ClusterSnapshot cluster : due) {
                try {
                    wrote |= step(all.siteOf(cluster).endingAt(waiter.end()));
                } catch (UnavailableException | OutcomeUnknownException | ConflictException | NotFoundException e) {
                    setback = ". " + e.getMessage();
                }
            }
            return wrote;
        }

        /** Confirms the end with a fresh read, since the watches of different kinds are not synchronized. */
        private Optional<EvacuationStatus> confirmedEnd() {
            EvacuationStatus status = statusOf(all.endingAt(waiter.end()).read());
            if (status.waiting().isEmpty() && !status.done()) {
                throw new WaitFailedException("Gave up " + activity + ": " + status);
            }
            waiter.checkAgain(false);
            return Optional.of(status).filter(EvacuationStatus::done);
        }

        @Override
        public RuntimeException timedOut(@Nullable MicrovmException outage) {
            return new WaitTimeoutException(
                    deadline.timedOut(activity)
                            + (latest == null ? "" : "; last seen: " + latest + setback)
                            + (outage == null ? "" : ". " + outage.getMessage()),
                    outage);
        }
    }

    @Override
    public String toString() {
        return "Evacuation[" + host + "]";
    }
}
