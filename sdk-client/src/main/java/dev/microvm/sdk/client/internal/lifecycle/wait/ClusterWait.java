package dev.microvm.sdk.client.internal.lifecycle.wait;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.diagnosis.Diagnostician;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.lifecycle.delete.Deletion;
import dev.microvm.sdk.client.internal.lifecycle.execute.ClusterChange;
import dev.microvm.sdk.client.internal.lifecycle.execute.Executor;
import dev.microvm.sdk.client.internal.lifecycle.execute.Finalizers;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterGrouping;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.Reports;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.internal.lifecycle.state.StatusReader;
import dev.microvm.sdk.client.internal.lifecycle.state.Validators;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.client.internal.watch.Waiter;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One wait for a cluster, including any writes that become due during it, under one deadline. */
public final class ClusterWait {
    /**
     * A wait that has yet to begin.
     *
     * @param <R> what it ends with
     */
    public record Prepared<R>(Waiter waiter, Waiter.Goal<R> goal) {
        public R await() {
            return waiter.await(goal);
        }

        public CompletableFuture<R> submit() {
            return waiter.submit(goal);
        }
    }

    private final Api api;
    private final Function<Api, ClusterSite> findSite;
    private final Supplier<PendingReleases> releases;
    private final Deadline deadline;
    private final String goal;
    private final Progress progress;
    private final Waiter waiter;
    private final StatusReader reader = new StatusReader();
    private @Nullable ClusterSite site;
    private volatile @Nullable ClusterStatus latest;

    /** What last blocked the wait, apart from the machines. */
    private volatile String detail = "";

    /** The Cluster's UID when the wait began. A new UID means that the name was reused. */
    private @Nullable String uid;

    /** The objects that have been deleted but are still held by finalizers. */
    private List<CapiObject> lingering = List.of();

    /**
     * Prepares a wait.
     *
     * @param findSite may ask the server, so it is left to the wait's first round
     * @param releases tells which MicrovmMachines to release if their finalizers become stale
     * @param goal reads like "cluster lab/a to be running"
     */
    public ClusterWait(
            Api api,
            Function<Api, ClusterSite> findSite,
            Supplier<PendingReleases> releases,
            Duration timeout,
            String goal,
            Consumer<? super ClusterStatus> progress) {
        this.deadline = Deadline.after(timeout);
        this.waiter = new Waiter(api.informers(), deadline, "waiting for " + goal);
        this.api = api;
        this.findSite = findSite;
        this.releases = releases;
        this.goal = goal;
        this.progress = new Progress(requireNonNull(progress, "progress"));
    }

    /** Waits until the cluster runs and its machines pass a test, taking the steps that {@code last} has left. */
    public Prepared<ClusterStatus> untilRunning(Predicate<Member> test, AtomicReference<Executor.Outcome> last) {
        return prepare(() -> {
            Executor.Outcome step = requireNonNull(last.get());
            ClusterSnapshot seen = look();
            Pending pending = Optional.of(Pending.on(seen.cluster()))
                    .filter(found -> found.id().equals(step.pendingId()))
                    .orElse(Pending.NONE);
            requireAlive(seen, pending);
            if (releaseMachines(seen)) {
                return Optional.empty();
            }
            if (pending.mayContinueIn(seen)) {
                takeStep(step, last, pending);
            }
            return Optional.ofNullable(latest)
                    .filter(status -> !pending.exists()
                            && seen.isRunning()
                            && seen.machines().stream().allMatch(test));
        });
    }

    private void takeStep(Executor.Outcome step, AtomicReference<Executor.Outcome> last, Pending pending) {
        String remaining = "steps remain: " + pending.steps();
        detail = remaining;
        try {
            Executor.Outcome next = Executor.run(site(), ClusterChange.toContinue(step.pendingId()));
            boolean madeProgress = !next.plan().changes().isEmpty();
            if (madeProgress) {
                last.compareAndSet(step, next);
            }
            waiter.checkAgain(madeProgress);
        } catch (ConflictException e) {
            detail = remaining + ". " + e.getMessage();
            waiter.checkAgain(false);
        } catch (UnavailableException e) {
            // The step may have made some of its writes.
            waiter.checkAgain(false);
            throw e;
        }
    }

    /**
     * Throws if the cluster is gone or a machine has failed. A failed machine does not end the wait if a step that this
     * wait will take deletes it or changes its pool.
     */
    private void requireAlive(ClusterSnapshot snapshot, Pending pending) {
        if (uid == null) {
            throw site().absent();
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

    /**
     * Waits until nothing is left. Once a deletion has {@code begun}, a Cluster that is not being deleted is a new one.
     */
    public Prepared<ClusterStatus> untilDeleted(boolean begun) {
        return prepare(() -> isDeleted(begun) ? Optional.ofNullable(latest) : Optional.empty());
    }

    private boolean isDeleted(boolean begun) {
        lingering = lingering.stream().filter(this::stillExists).toList();
        if (!lingering.isEmpty()) {
            detail = lingering.get(0) + " is still being deleted; its finalizers are "
                    + lingering.get(0).finalizers();
            return false;
        }
        ClusterSnapshot seen = look();
        if (releaseMachines(seen) || !seen.isGone()) {
            return seen.cluster()
                    .filter(cluster -> !cluster.uid().equals(uid) || (begun && !cluster.isDeleting()))
                    .isPresent();
        }
        try {
            lingering = new Deletion(site()).sweep();
        } catch (Deletion.NameReused e) {
            return true;
        }
        waiter.checkAgain(true);
        return lingering.isEmpty();
    }

    private boolean stillExists(CapiObject object) {
        Scope scope = Scope.of(new StateReader(site()).resources(object).type(), object.namespace());
        return waiter.objects(new Selection(scope, ClusterGrouping.BY_NAME_ALONE, object.name())).stream()
                .anyMatch(found -> new CapiObject(found).uid().equals(object.uid()));
    }

    /** Releases the machines whose release is now due, and tells whether there were any. */
    private boolean releaseMachines(ClusterSnapshot snapshot) {
        List<CapiObject> due = releases.get().dueIn(snapshot);
        if (!due.isEmpty()) {
            waiter.checkAgain(!Finalizers.releaseMachines(site(), due).isEmpty());
        }
        return !due.isEmpty();
    }

    private ClusterSite site() {
        if (site == null) {
            site = findSite.apply(api.endingAt(waiter.end()));
        }
        return site;
    }

    private ClusterSnapshot look() {
        ClusterSnapshot snapshot = reader.read(site(), waiter::objects);
        if (latest == null) {
            uid = snapshot.cluster().map(CapiObject::uid).orElse(null);
        }
        ClusterStatus status = Reports.status(snapshot);
        latest = status;
        detail = "";
        progress.accept(status);
        return snapshot;
    }

    private <R> Prepared<R> prepare(Supplier<Optional<R>> check) {
        return new Prepared<>(waiter, new Waiter.Goal<>() {
            @Override
            public Optional<R> check() {
                return check.get();
            }

            @Override
            public RuntimeException timedOut(@Nullable MicrovmException outage) {
                return ClusterWait.this.timedOut(outage);
            }
        });
    }

    private ClusterTimeoutException timedOut(@Nullable MicrovmException outage) {
        String message = deadline.timedOut("waiting for " + goal)
                + (latest == null ? "" : "; last seen: " + latest)
                + (detail.isEmpty() ? "" : ". " + detail)
                + (outage == null ? "" : ". " + outage.getMessage());
        // During an outage, a diagnosis would only keep the caller waiting past the deadline.
        Optional<Diagnosis> diagnosis = outage == null ? diagnose() : Optional.empty();
        String causes = diagnosis
                .filter(found -> !found.healthy())
                .map(found -> "\n" + found)
                .orElse("");
        return new ClusterTimeoutException(message + causes, latest, diagnosis.orElse(null), outage);
    }

    private Optional<Diagnosis> diagnose() {
        try {
            return Optional.of(Diagnostician.diagnose(
                    site().api(), this::site, () -> Validators.forInstalledProvider(site().api())));
        } catch (MicrovmException e) {
            // The diagnosis failed, but the caller needs to see the timeout.
            return Optional.empty();
        }
    }
}
