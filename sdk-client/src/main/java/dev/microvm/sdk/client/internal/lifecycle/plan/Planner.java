package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.Prerequisite;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which writes a goal needs, which of them are safe now, and which machines they will replace or delete. */
public final class Planner {
    private static final String CONTROL_PLANE = "control-plane";

    /** A write, and what must hold before it is made. */
    private record Planned(Write write, List<Prerequisite> prerequisites) {}

    private final ClusterState state;
    private final Goal goal;
    private final List<Desired> objects;
    private final RemovedHosts hosts;

    private final List<Planned> planned = new ArrayList<>();
    private final List<Disruption> disruptions = new ArrayList<>();
    private final Set<ObjectKey> rolling = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    private Planner(ClusterState state, Goal goal, List<Desired> objects) {
        this.state = state;
        this.goal = goal;
        this.objects = objects;
        this.hosts = RemovedHosts.of(state, objects);
    }

    /**
     * Plans one step.
     *
     * @param objects what {@link DesiredObjects} made of the state and the goal
     * @param trials the dry-run result for each of those objects that could be dry-run
     */
    public static Step plan(ClusterState state, Goal goal, List<Desired> objects, Map<ObjectKey, Trial> trials) {
        Planner planner = new Planner(state, goal, objects);
        if (goal.whole()) {
            planner.warnings.addAll(planner.hosts.warnings());
        }
        VersionRules.warnings(state, objects).forEach(planner.warnings::add);
        for (Desired desired : objects) {
            if (!desired.key().isNamespace() || desired.stored().isPresent()) {
                planner.planWrite(desired, Optional.ofNullable(trials.get(desired.key())));
            }
        }
        if (!goal.whole() && Desired.first(Kind.CONTROL_PLANE, objects).isEmpty()) {
            // An earlier step may have deferred the deletion of a machine without any change to its control plane.
            state.snapshot()
                    .controlPlane()
                    .ifPresent(group -> planner.planMachines(Rollout.unchanged(group), List.of()));
        }
        Pruner.unwanted(state, goal, objects).forEach(planner::planRemoval);
        Capacity capacity = new Capacity(state, objects, planner.hosts.hosts().orElse(Map.of()));
        planner.warnings.addAll(capacity.shortages(goal, planner.rolling));
        capacity.quorumRisk().filter(unused -> goal.whole()).ifPresent(planner.warnings::add);
        return planner.step();
    }

    /** Returns the namespaces that must be created before the server can dry-run the writes into them. */
    public static List<CapiObject> missingNamespaces(ClusterState state, List<Desired> objects) {
        Map<String, CapiObject> missing = new LinkedHashMap<>();
        if (state.namespaceMissing()) {
            String own = state.snapshot().namespace();
            missing.put(own, CapiObject.of(Unstructured.of(ResourceTypes.NAMESPACE, own)));
        }
        objects.stream()
                .filter(desired ->
                        desired.key().isNamespace() && desired.stored().isEmpty())
                .forEach(desired -> missing.put(desired.key().name(), desired.object()));
        return List.copyOf(missing.values());
    }

    private void planWrite(Desired desired, Optional<Trial> trial) {
        Optional<Trial> update = trial.filter(unused -> desired.live().isPresent());
        Optional<Rollout> rollout = update.filter(unused -> desired.key().makesMachines())
                .flatMap(tried -> state.group(desired.key())
                        .map(group -> new Rollout(group, tried.before().orElseThrow(), tried.after())));
        Optional<Write> write = update.isPresent() ? update(desired, update.get()) : Optional.of(creation(desired));
        List<Prerequisite> prerequisites = write.isPresent() ? prerequisitesOf(desired, rollout) : List.of();
        write.ifPresent(needed -> planned.add(new Planned(needed, prerequisites)));
        rollout.ifPresent(machines -> planMachines(machines, prerequisites));
    }

    /** Counts the machines that a group's write removes, and plans to delete those that its controller would not. */
    private void planMachines(Rollout rollout, List<Prerequisite> ofWrite) {
        ObjectKey key = ObjectKey.of(rollout.after());
        boolean ofControlPlane = key.isControlPlane();
        List<Member> neverStarted = ofControlPlane ? NeverStartedMachines.in(state, rollout, hosts, goal) : List.of();
        for (Member member : neverStarted) {
            // Deleting it leads to a new machine. A refused machine, though, is not replaced until the
            // caller releases it.
            boolean awaitsRelease =
                    member.microvm().filter(Member::createWasAttempted).isPresent();
            Stream<Prerequisite> ofSuccessor = awaitsRelease ? Stream.empty() : hosts.beforeNewMachines(true);
            planned.add(new Planned(
                    Write.delete(member.machine()),
                    Stream.concat(ofWrite.stream(), ofSuccessor).distinct().toList()));
        }
        rollout.disruption(ofControlPlane ? CONTROL_PLANE : poolName(key), neverStarted)
                .ifPresent(disruption -> {
                    disruptions.add(disruption);
                    if (disruption.machinesReplaced() > neverStarted.size()) {
                        rolling.add(key);
                    }
                });
    }

    private Write creation(Desired desired) {
        return new Write(
                Write.change(ChangeAction.CREATE, desired.object(), List.of()),
                Write.Verb.APPLY,
                desired.object(),
                Optional.empty(),
                Tree.EMPTY,
                state.ownership().fieldManager(desired.object(), Optional.empty()));
    }

    private Optional<Write> update(Desired desired, Trial trial) {
        List<String> fields = trial.fields();
        CapiObject before = trial.before().orElseThrow();
        if (fields.isEmpty()
                && state.ownership().owns(desired.object())
                && !state.ownership().owns(before)) {
            // The object has our label but nothing else to show that we wrote it, as after a restore.
            fields = List.of("metadata.annotations");
        }
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        warnOfChange(desired.key(), trial);
        Tree patch = desired.patches()
                ? MergePatch.between(
                        desired.stored().orElseThrow().tree(), desired.object().tree())
                : trial.removesOthersFields() ? trial.patch() : Tree.EMPTY;
        return Optional.of(new Write(
                Write.change(ChangeAction.UPDATE, desired.object(), fields),
                desired.patches() ? Write.Verb.PATCH : Write.Verb.APPLY,
                desired.object(),
                trial.before(),
                patch,
                state.ownership().fieldManager(desired.object(), desired.stored())));
    }

    private void warnOfChange(ObjectKey key, Trial trial) {
        if (key.isTemplate() && trial.patch().containsKey("spec")) {
            warnings.add(trial.after()
                    + " is edited in place, which replaces no machine; give it a new name to roll the change out");
        }
        if (key.is(Kind.MICROVM_CLUSTER)
                && !state.snapshot().machines().isEmpty()
                && !new MicrovmClusterView(trial.after())
                        .logins()
                        .containsAll(new MicrovmClusterView(trial.before().orElseThrow()).logins())) {
            warnings.add("An SSH key is removed, but the running machines keep it until they are replaced");
        }
    }

    private List<Prerequisite> prerequisitesOf(Desired desired, Optional<Rollout> rollout) {
        if (!desired.key().makesMachines()) {
            return List.of();
        }
        List<Prerequisite> prerequisites =
                new ArrayList<>(VersionRules.before(desired, state, objects).toList());
        if (desired.stored().isPresent() && desired.live().isEmpty()) {
            prerequisites.add(new Prerequisite(
                    Prerequisite.Type.POOL_NOT_DELETING, desired.key().name()));
        }
        rollout.stream().flatMap(machines -> Restarts.before(machines, goal)).forEach(prerequisites::add);
        if (rollout.map(Rollout::addsMachines).orElse(true)) {
            hosts.beforeNewMachines(desired.key().isControlPlane()).forEach(prerequisites::add);
        }
        return prerequisites;
    }

    private void planRemoval(CapiObject stored) {
        ObjectKey key = ObjectKey.of(stored);
        List<Member> members = state.group(key)
                .map(Group::members)
                .orElseGet(() -> state.snapshot().others().stream()
                        .filter(member -> ObjectKey.of(member.machine()).equals(key))
                        .toList());
        int machines = (int) members.stream()
                .filter(member -> !member.machine().isDeleting())
                .count();
        if (machines > 0) {
            disruptions.add(Disruption.builder()
                    .pool(key.is(Kind.DEPLOYMENT) ? poolName(key) : key.name())
                    .machinesDeleted(machines)
                    .reason("it is no longer given")
                    .build());
        }
        boolean hasWorkers = key.is(Kind.DEPLOYMENT) && members.stream().anyMatch(Member::isRunning);
        planned.add(new Planned(
                Pruner.remove(stored, state.ownership(), state.neighbours()),
                hasWorkers ? newPoolsRunning() : List.of()));
    }

    /**
     * Returns what must hold before a pool is removed. A pool that is added at the same time may be the same pool
     * renamed, so the old workers stay until the new pool is running.
     */
    private List<Prerequisite> newPoolsRunning() {
        Set<Prerequisite> earlier = state
                .notes()
                .pending()
                .rest(state.snapshot().namespace())
                .stream()
                .flatMap(rest -> rest.waits().stream().flatMap(List::stream))
                .collect(Collectors.toSet());
        Map<String, Boolean> isNew = new TreeMap<>();
        if (!goal.whole()) {
            state.snapshot().pools().forEach(pool -> isNew.put(pool.owner().name(), false));
        }
        objects.stream()
                .filter(desired -> desired.key().is(Kind.DEPLOYMENT))
                .forEach(pool -> isNew.put(
                        pool.key().name(),
                        pool.live().isEmpty() && pool.object().desiredReplicas() > 0));
        return isNew.keySet().stream()
                .map(name -> new Prerequisite(Prerequisite.Type.POOL_RUNNING, name))
                .filter(running -> isNew.getOrDefault(running.subject(), false) || earlier.contains(running))
                .toList();
    }

    private Step step() {
        Predicate<Planned> isSafe = one -> Prerequisite.allHold(one.prerequisites(), state.snapshot());
        List<Planned> later = planned.stream().filter(isSafe.negate()).toList();
        // Nothing starts until the Cluster exists, so it is created last.
        List<Write> now = planned.stream()
                .filter(isSafe)
                .map(Planned::write)
                .sorted(Comparator.comparing(
                        write -> write.key().is(Kind.CLUSTER) && write.before().isEmpty()))
                .toList();
        List<CapiObject> namespaces = missingNamespaces(state, objects);
        Stream<Change> newNamespaces =
                namespaces.stream().map(one -> Write.change(ChangeAction.CREATE, one, List.of()));
        Plan plan = Plan.builder()
                .changes(Stream.concat(newNamespaces, now.stream().map(Write::change))
                        .toList())
                .laterChanges(later.stream().map(one -> one.write().change()).toList())
                .disruptions(disruptions)
                .warnings(warnings)
                .build();
        Pending after = pending(later);
        Pending before = state.notes().pending();
        // An interrupted apply is repeated by its caller. Any other step is recorded in full, so another process
        // can finish it.
        Pending during = after.exists() ? after : before;
        if (!goal.whole() && during.exists() && !planned.isEmpty()) {
            during = pending(planned);
        }
        return new Step(
                plan,
                namespaces,
                now,
                during,
                after,
                goal.whole() ? inventory() : state.notes().inventory());
    }

    /**
     * Returns the keys of the desired objects. They include any Secret that an earlier apply wrote and this one only
     * refers to.
     */
    private List<ObjectKey> inventory() {
        List<CapiObject> wanted = objects.stream().map(Desired::object).toList();
        Stream<ObjectKey> named =
                state.notes().inventory().stream().filter(key -> key.is(Kind.SECRET) && Pruner.isNamedBy(wanted, key));
        return Stream.concat(objects.stream().map(Desired::key).filter(key -> !key.isTemplate()), named)
                .distinct()
                .toList();
    }

    private Pending pending(List<Planned> deferred) {
        if (deferred.isEmpty()) {
            return Pending.NONE;
        }
        List<Write> groups = deferred.stream()
                .map(Planned::write)
                .filter(write -> write.key().makesMachines())
                .toList();
        List<Write> applies = groups.stream()
                .filter(write -> write.verb() == Write.Verb.APPLY)
                .toList();
        Map<ObjectKey, Integer> sizes = new HashMap<>();
        applies.forEach(write -> write.before().ifPresent(stored -> sizes.put(write.key(), stored.desiredReplicas())));
        Goal rest = goal.rest(
                applies.stream().map(Write::object).toList(),
                groups.stream()
                        .filter(write -> write.change().action().equals(ChangeAction.DELETE))
                        .map(write -> write.key().name())
                        .toList(),
                sizes);
        return Pending.of(
                new Pending.Rest(
                        rest, deferred.stream().map(Planned::prerequisites).toList()),
                deferred.stream().map(one -> one.write().change().toString()).toList());
    }

    private String poolName(ObjectKey key) {
        return state.snapshot().poolName(key.name());
    }
}
