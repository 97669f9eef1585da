package dev.microvm.sdk.client.internal.lifecycle.wait;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.diagnosis.Diagnostician;
import dev.microvm.sdk.client.internal.lifecycle.delete.Deletion;
import dev.microvm.sdk.client.internal.lifecycle.execute.ClusterChange;
import dev.microvm.sdk.client.internal.lifecycle.execute.Executor;
import dev.microvm.sdk.client.internal.lifecycle.execute.Finalizers;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.Reports;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.internal.lifecycle.state.Validators;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One wait for a cluster. It may look several times, with writes between, under one deadline. */
public final class ClusterWait {
    /** What a status is made from, with the Cluster and its control plane. The MicrovmCluster adds nothing to it. */
    private static final List<Kind> WATCHED =
            List.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE, Kind.MICROVM_MACHINE);

    private static final Duration PAUSE_AFTER_FRUITLESS_STEP = Duration.ofMillis(200);

    /** How long past the deadline a step, a sweep and the closing diagnosis may go on, all together. */
    public static final Duration GRACE = Duration.ofSeconds(5);

    private final ClusterSite site;
    private final Supplier<PendingReleases> releases;
    private final Deadline deadline;
    private final String goal;
    private final Progress progress;
    private @Nullable ClusterStatus latest;

    /** The Cluster's UID when the wait began. A new UID means that the name was reused. */
    private @Nullable String uid;

    /**
     * Prepares a wait.
     *
     * @param releases tells which MicrovmMachines to release if they come to be held for nothing
     * @param goal reads like "running"
     */
    public ClusterWait(
            ClusterSite site,
            Supplier<PendingReleases> releases,
            Duration timeout,
            String goal,
            Consumer<? super ClusterStatus> progress) {
        this.deadline = Deadline.after(timeout);
        this.site = site.endingAt(Deadline.after(deadline.remaining().plus(GRACE)));
        this.releases = releases;
        this.goal = site + " to be " + goal;
        this.progress = new Progress(requireNonNull(progress, "progress"));
    }

    /** Waits until the cluster runs and its machines pass a test, taking the steps that {@code last} has left. */
    public ClusterStatus untilRunning(Predicate<Member> test, AtomicReference<Executor.Outcome> last) {
        while (true) {
            Executor.Outcome step = requireNonNull(last.get());
            Function<ClusterSnapshot, Pending> left = seen -> Optional.of(Pending.on(seen.cluster()))
                    .filter(pending -> pending.id().equals(step.pendingId()))
                    .orElse(Pending.NONE);
            ClusterSnapshot snapshot = until(seen -> {
                Pending pending = left.apply(seen);
                requireAlive(seen, pending);
                return pending.exists()
                        ? pending.mayContinueIn(seen)
                        : seen.isRunning() && seen.machines().stream().allMatch(test);
            });
            if (!left.apply(snapshot).exists()) {
                return requireNonNull(latest);
            }
            follow(step, last, left.apply(snapshot));
        }
    }

    /** Takes the next step, and pauses if that got nowhere. */
    private void follow(Executor.Outcome step, AtomicReference<Executor.Outcome> last, Pending pending) {
        String detail = "steps remain: " + pending.steps();
        try {
            Executor.Outcome next = Executor.run(site, ClusterChange.toContinue(step.pendingId()));
            if (next.plan().changes().isEmpty()) {
                pauseOrTimeOut(detail, null);
            } else {
                last.compareAndSet(step, next);
            }
        } catch (UnavailableException | OutcomeUnknownException e) {
            // A step may be repeated, and a wait outlasts outages.
            pauseOrTimeOut(detail + ". " + e.getMessage(), e);
        } catch (ConflictException e) {
            pauseOrTimeOut(detail + ". " + e.getMessage(), null);
        }
    }

    /** A failed machine does not end the wait while a step that this wait will take is to delete it or change its pool. */
    private void requireAlive(ClusterSnapshot snapshot, Pending pending) {
        if (uid == null) {
            throw site.absent();
        }
        if (snapshot.cluster()
                .filter(cluster -> cluster.uid().equals(uid) && !cluster.isDeleting())
                .isEmpty()) {
            throw new WaitFailedException("Gave up waiting for " + goal + ": it was deleted");
        }
        List<String> failed = snapshot.failures().stream()
                .filter(member -> !pending.deletes(member.machine()))
                .filter(member -> snapshot.pools().stream()
                        .noneMatch(
                                pool -> pending.changes(pool) && pool.members().contains(member)))
                .map(member -> "machine " + member.machine().name() + " has failed"
                        + member.host().map(host -> " on " + host).orElse(""))
                .toList();
        if (!failed.isEmpty()) {
            throw new WaitFailedException(Summaries.of("Gave up waiting for " + goal, failed));
        }
    }

    /** Waits until nothing is left. Once a deletion has {@code begun}, a Cluster that is not being deleted is a new one. */
    public void untilDeleted(boolean begun) {
        Deletion deletion = new Deletion(site);
        Predicate<CapiObject> isSuccessor = cluster -> !cluster.uid().equals(uid) || (begun && !cluster.isDeleting());
        while (until(seen -> seen.isGone() || seen.cluster().filter(isSuccessor).isPresent())
                .isGone()) {
            try {
                List<CapiObject> left = deletion.sweep();
                if (left.isEmpty()) {
                    return;
                }
                left.forEach(object ->
                        new StateReader(site).resources(object).awaitDeleted(object.name(), deadline.remaining()));
            } catch (Deletion.NameReused e) {
                return;
            } catch (WaitTimeoutException e) {
                throw timedOut(e.getMessage(), e);
            } catch (UnavailableException | OutcomeUnknownException e) {
                pauseOrTimeOut(e.getMessage(), e);
            }
        }
    }

    private void pauseOrTimeOut(String detail, @Nullable Throwable cause) {
        if (deadline.hasPassed()) {
            throw timedOut(detail, cause);
        }
        Backoff.pause(PAUSE_AFTER_FRUITLESS_STEP, "waiting for " + goal);
    }

    /** Waits for a state, and meanwhile releases each machine that was given up when its turn to go comes. */
    private ClusterSnapshot until(Predicate<ClusterSnapshot> done) {
        do {
            ClusterSnapshot snapshot =
                    watch(done.or(seen -> !releases.get().dueIn(seen).isEmpty()));
            List<CapiObject> due = releases.get().dueIn(snapshot);
            if (due.isEmpty()) {
                return snapshot;
            }
            try {
                Finalizers.releaseMachines(site, due);
            } catch (UnavailableException | OutcomeUnknownException e) {
                pauseOrTimeOut(e.getMessage(), e);
            }
        } while (!deadline.hasPassed());
        return watch(done);
    }

    private ClusterSnapshot watch(Predicate<ClusterSnapshot> done) {
        try (Waiter waiter = new Waiter(site.api().informers(), deadline, "waiting for " + goal)) {
            Map<Kind, Waiter.View> views = new EnumMap<>(Kind.class);
            Waiter.View clusters = view(waiter, Kind.CLUSTER);
            views.put(Kind.CLUSTER, clusters);
            // Only the Cluster tells which kind its control plane is. The waiter reads no view twice.
            waiter.until(() -> Optional.of(clusters.objects())).orElseThrow(() -> timedOut(waiter)).stream()
                    .findFirst()
                    .map(CapiObject::new)
                    .flatMap(cluster -> despiteOutages(() -> site.controlPlaneScope(Optional.of(cluster))))
                    .ifPresent(scope -> views.put(Kind.CONTROL_PLANE, waiter.view(scope, scope, object -> true)));
            WATCHED.forEach(kind -> views.put(kind, view(waiter, kind)));
            Function<Kind, List<Tree>> source =
                    kind -> views.containsKey(kind) ? views.get(kind).objects() : List.of();
            return waiter.until(() -> Optional.of(see(ClusterSnapshot.of(
                                    site.namespace(),
                                    site.name(),
                                    source,
                                    cluster -> source.apply(Kind.CONTROL_PLANE),
                                    this::healthChecks)))
                            .filter(done))
                    .orElseThrow(() -> timedOut(waiter));
        }
    }

    private Waiter.View view(Waiter waiter, Kind kind) {
        return waiter.view(site.wideScope(kind), site.narrowScope(kind), object -> site.mayOwn(kind, object));
    }

    /** These are read and not watched: they matter only beside a failed machine, and a wait needs no right to them. */
    private Optional<List<CapiObject>> healthChecks() {
        return despiteOutages(site::healthChecksIfAllowed);
    }

    private <T> T despiteOutages(Supplier<T> read) {
        while (true) {
            try {
                return read.get();
            } catch (UnavailableException e) {
                pauseOrTimeOut(e.getMessage(), e);
            }
        }
    }

    private ClusterSnapshot see(ClusterSnapshot snapshot) {
        if (latest == null) {
            uid = snapshot.cluster().map(CapiObject::uid).orElse(null);
        }
        ClusterStatus status = Reports.status(snapshot);
        latest = status;
        progress.accept(status);
        return snapshot;
    }

    private ClusterTimeoutException timedOut(Waiter waiter) {
        return waiter.outage()
                .map(outage -> timedOut(outage.getMessage(), outage))
                .orElseGet(() -> timedOut("", null));
    }

    private ClusterTimeoutException timedOut(String detail, @Nullable Throwable cause) {
        String message = deadline.timedOut("waiting for " + goal)
                + (latest == null ? "" : "; last seen: " + latest)
                + (detail.isEmpty() ? "" : ". " + detail);
        // During an outage, a diagnosis would only keep the caller waiting past the deadline.
        Optional<Diagnosis> diagnosis =
                cause == null || cause instanceof WaitTimeoutException ? diagnose() : Optional.empty();
        String causes = diagnosis
                .filter(found -> !found.healthy())
                .map(found -> "\n" + found)
                .orElse("");
        return new ClusterTimeoutException(message + causes, latest, diagnosis.orElse(null), cause);
    }

    private Optional<Diagnosis> diagnose() {
        try {
            return Optional.of(
                    Diagnostician.diagnose(site.api(), () -> site, () -> Validators.forInstalledProvider(site.api())));
        } catch (MicrovmException e) {
            // The timeout is what the caller must hear of.
            return Optional.empty();
        }
    }
}
