package dev.microvm.sdk.client.internal.lifecycle.execute;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.lifecycle.plan.Desired;
import dev.microvm.sdk.client.internal.lifecycle.plan.DesiredObjects;
import dev.microvm.sdk.client.internal.lifecycle.plan.DisruptionLimits;
import dev.microvm.sdk.client.internal.lifecycle.plan.Planner;
import dev.microvm.sdk.client.internal.lifecycle.plan.Pruner;
import dev.microvm.sdk.client.internal.lifecycle.plan.Step;
import dev.microvm.sdk.client.internal.lifecycle.plan.Write;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one call: it reads, plans, takes the {@link Turn} and writes. It starts again whenever the cluster has
 * changed in the meantime.
 */
public final class Executor {
    /**
     * What a call did.
     *
     * @param pendingId the id of the goal whose steps the call deferred, or empty if it deferred none
     */
    public record Outcome(Plan plan, String pendingId) {
        public static final Outcome NONE = new Outcome(Plan.empty(), "");
    }

    private record Attempt(ClusterState state, Goal goal, Step step) {}

    private static final int ATTEMPTS = 20;

    private final ClusterSite site;
    private final ClusterChange request;
    private final StateReader reader;
    private final Turn turn;
    private final Map<ObjectKey, Change> made = new LinkedHashMap<>();

    private @Nullable String clusterUid;
    private @Nullable Goal goal;
    private @Nullable Plan first;
    private boolean hasWritten;

    /**
     * The object that the latest write created, if any. A call that took the turn before that write has not seen it.
     */
    private @Nullable CapiObject justCreated;

    private Executor(ClusterSite site, ClusterChange request) {
        this.site = site;
        this.request = request;
        this.reader = new StateReader(site);
        this.turn = new Turn(site);
    }

    /** Returns what {@link #run} would do. */
    public static Plan preview(ClusterSite site, ClusterChange request) {
        Executor executor = new Executor(site, request);
        return executor.repeat(
                () -> executor.plan().map(attempt -> attempt.step().plan()).orElse(Plan.empty()));
    }

    /** Makes every change that is safe now. If it is interrupted at any write, calling it again does the rest. */
    public static Outcome run(ClusterSite site, ClusterChange request) {
        Executor executor = new Executor(site, request);
        Outcome outcome;
        try {
            outcome = executor.repeat(executor::step);
        } catch (UnavailableException | OutcomeUnknownException e) {
            throw e;
        } catch (MicrovmException e) {
            throw executor.turn.wasTaken() ? executor.afterRefusal(e) : e;
        }
        if (!outcome.plan().changes().isEmpty()) {
            outcome.plan().warnings().forEach(site.api().warnings());
        }
        return outcome;
    }

    private <T> T repeat(Supplier<T> work) {
        int unanswered = 0;
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (OutcomeUnknownException e) {
                // A write with a precondition cannot simply be sent again, but the next plan shows whether
                // it was stored.
                hasWritten = true;
                if (++unanswered >= site.api().transport().limits().maxAttempts()) {
                    throw e;
                }
            } catch (StaleState e) {
                if (attempt >= ATTEMPTS) {
                    throw new ConflictException("Cannot change " + site + " now: " + e.getMessage() + ". Try again");
                }
            }
        }
    }

    private Optional<Attempt> plan() {
        ClusterSnapshot snapshot = site.read();
        String uid = snapshot.cluster().map(CapiObject::uid).orElse(null);
        if (clusterUid != null && !clusterUid.equals(uid)) {
            throw new ConflictException("Cannot change " + site + ": it has just been deleted");
        }
        clusterUid = uid;
        Optional<Goal> wanted = request.goal().apply(snapshot);
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        goal = wanted.get();
        ClusterState state = reader.read(snapshot, goal);
        try {
            if (goal.upgrade().isPresent()) {
                // An upgrade's new templates are named after a hash of the content just read, so they need
                // a second read.
                state = reader.alsoRead(
                        state,
                        DesiredObjects.of(state, goal).stream()
                                .map(Desired::key)
                                .toList());
            }
            List<Desired> objects = DesiredObjects.of(state, goal);
            Set<String> warnings = new LinkedHashSet<>(request.warnings());
            Step step = Planner.plan(state, goal, objects, new DryRuns(reader, state, goal, warnings::add).of(objects));
            warnings.addAll(step.plan().warnings());
            DisruptionLimits.require(step.plan(), request.options(), site.toString());
            return Optional.of(
                    new Attempt(state, goal, step.withPlan(step.plan().withWarnings(warnings))));
        } catch (ConflictException | NotFoundException | InvalidException | ForbiddenException e) {
            // Another call may have created or deleted the Cluster between the reads that led to this refusal.
            if (!site.find(Kind.CLUSTER, site.name()).map(CapiObject::uid).equals(Optional.ofNullable(uid))) {
                throw new StaleState("it has just been created or deleted");
            }
            throw e;
        }
    }

    private Outcome step() {
        Optional<Attempt> planned = plan();
        if (planned.isEmpty()) {
            return first == null
                    ? Outcome.NONE
                    : new Outcome(first.withChanges(made.values()).withLaterChanges(), "");
        }
        ClusterState state = planned.get().state();
        Goal wanted = planned.get().goal();
        Step step = planned.get().step();
        first = first == null ? step.plan() : first;
        if (!step.isDoneIn(state, wanted)) {
            Notes notes = state.notes();
            // The turn is not really lost if an identical call has finished its step and left this same goal pending.
            if (turn.isLostIn(notes)
                    && !(notes.turn().isEmpty() && notes.pending().id().equals(wanted.id()) && onlyGroups(step))) {
                throw lost(null);
            }
            createNamespaces(step);
            turn.take(state, wanted, step);
            step.writes().forEach(this::write);
            turn.finish(step);
        }
        return new Outcome(
                first.withChanges(made.values()).withLaterChanges(step.plan().laterChanges()),
                step.after().id());
    }

    private static boolean onlyGroups(Step step) {
        return step.writes().stream().allMatch(write -> write.key().makesMachines());
    }

    private void createNamespaces(Step step) {
        for (CapiObject namespace : step.namespaces()) {
            Unstructured marked = Unstructured.fromTree(namespace.tree()).withLabel(Ownership.MADE_NAMESPACE, "true");
            note(namespace, Write.change(ChangeAction.CREATE, namespace, List.of()));
            try {
                site.api().resources(ResourceTypes.NAMESPACE).create(marked);
            } catch (AlreadyExistsException e) {
                // Another cluster's apply created the namespace first, which is just as good.
            }
        }
        if (!step.namespaces().isEmpty()) {
            throw new StaleState("its namespace was missing");
        }
    }

    /** Records a change before it is sent, since one whose response is lost looks like another writer's. */
    private void note(CapiObject object, Change change) {
        made.putIfAbsent(ObjectKey.of(object), change);
    }

    private void write(Write write) {
        boolean createsCluster = write.key().is(Kind.CLUSTER) && write.before().isEmpty();
        note(write.object(), write.change());
        Optional<CapiObject> result = new Writer(reader, key -> {
                    turn.require(key);
                    justCreated = null;
                })
                .write(createsCluster ? turn.carryingNotes(write) : write);
        hasWritten = true;
        if (createsCluster) {
            clusterUid = result.orElseThrow().uid();
            turn.moveTo(result.orElseThrow());
        } else if (write.before().isEmpty()) {
            justCreated = result.orElseThrow();
        }
    }

    /** Cleans up after a call that took the turn and cannot finish, and returns the exception to throw. */
    private MicrovmException afterRefusal(MicrovmException refusal) {
        try {
            Optional<CapiObject> holder = turn.readHolder(requireNonNull(goal));
            if (!turn.isLostIn(Notes.on(holder.filter(found -> !found.isDeleting())))) {
                if (!hasWritten) {
                    turn.giveBack();
                }
                return refusal;
            }
            if (justCreated != null) {
                removeUnlessWanted(justCreated, goal);
            }
            return refusal instanceof ConflictException ? refusal : lost(refusal);
        } catch (MicrovmException | StaleState e) {
            // The next apply or delete removes what is left.
            refusal.addSuppressed(e);
            return refusal;
        }
    }

    private void removeUnlessWanted(CapiObject created, Goal wanted) {
        Optional<CapiObject> latest =
                reader.latest(created).filter(found -> found.uid().equals(created.uid()));
        Optional<CapiObject> holder = turn.readHolder(wanted);
        // A deletion in progress will still find the object, and templates are kept for as long as the cluster exists.
        Predicate<CapiObject> keeps = found -> found.isDeleting()
                || ObjectKey.of(created).isTemplate()
                || Notes.on(Optional.of(found)).inventory().contains(ObjectKey.of(created));
        if (latest.isEmpty() || holder.filter(keeps).isPresent()) {
            return;
        }
        Consumer<ObjectKey> guard = key -> {
            if (turn.readHolder(wanted).filter(keeps).isPresent()) {
                throw new StaleState(created + " is wanted after all");
            }
        };
        new Writer(reader, guard)
                .write(Pruner.remove(latest.get(), new Ownership(site.namespace(), site.name()), List.of()));
        if (holder.isEmpty()) {
            Finalizers.releaseGroups(site);
            Namespaces.removeIfVacant(site, site.namespace());
        }
    }

    private ConflictException lost(@Nullable Throwable cause) {
        return new ConflictException(
                "Stopped changing " + site
                        + ", since a later call has changed or deleted it. Call again to override that",
                cause);
    }
}
