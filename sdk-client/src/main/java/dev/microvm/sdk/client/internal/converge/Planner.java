package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.ContentHash;
import dev.microvm.sdk.model.internal.tree.MergePatch;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Works out one step towards a goal. It changes nothing, and has the server try each write that it plans. */
final class Planner {
    /** A change, with the way to make it. */
    record Write(Change change, Runnable send) {}

    private static final int ID_BYTES = 8;
    private static final int COMPARISON_ATTEMPTS = 3;

    private final ClusterSite site;
    private final Goal goal;
    private final ClusterSnapshot snapshot;
    private final List<Tree> wanted;
    private final Sequence sequence;
    private final Predecessor predecessor;

    private final Set<String> missingNamespaces = new HashSet<>();
    private final List<Write> now = new ArrayList<>();
    private final List<Change> later = new ArrayList<>();
    private final List<Tree> laterSpecs = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    Planner(ClusterSite site, Goal goal) {
        this.site = site;
        this.goal = goal;
        snapshot = site.read();
        if (snapshot.cluster().filter(CapiObject::isDeleting).isPresent()) {
            throw new ConflictException("Cannot change " + site + ": it is being deleted");
        }
        wanted = goal.objects().apply(snapshot).stream()
                .sorted(Stage.WRITE_ORDER)
                .toList();
        sequence = new Sequence(site, snapshot, wanted);
        predecessor = new Predecessor(site, snapshot);
        new LastingFields(site, snapshot).check(wanted);
        warnings.addAll(goal.warnings());
        warnings.addAll(new LeavingHosts(snapshot, wanted).warnings());
        if (snapshot.cluster().isEmpty()
                && wanted.stream()
                        .noneMatch(object -> Stage.isNamespace(object)
                                && object.string("metadata", "name").equals(site.namespace()))) {
            planImpliedNamespace();
        }
        predecessor.requireNoSecrets();
        wanted.forEach(this::plan);
        if (later.stream().noneMatch(change -> change.kind().equals(Kind.CONTROL_PLANE.kind()))) {
            FalseStarts.in(snapshot, wanted)
                    .forEach(machine -> now.add(new Write(
                            change(ChangeAction.DELETE, machine.tree(), List.of()),
                            () -> FalseStarts.delete(site, machine))));
        }
        if (!missingNamespaces.contains(site.namespace())) {
            goal.prunes().ifPresent(this::planRemovals);
        }
    }

    List<Write> writes() {
        return now;
    }

    /** Tells whether the server could not try the writes, because a namespace must be made first. */
    boolean needsNamespaces() {
        return !missingNamespaces.isEmpty();
    }

    Plan plan() {
        return Plan.builder()
                .changes(now.stream().map(Write::change).toList())
                .laterChanges(later)
                .warnings(warnings)
                .build();
    }

    /** Returns the note that the Cluster has, and {@link #pendingAfter} the one that it should have. */
    Pending pendingBefore() {
        return Pending.on(snapshot.cluster());
    }

    Pending pendingAfter() {
        return later.isEmpty()
                ? Pending.NONE
                : new Pending(
                        ContentHash.of(Tree.listOf(laterSpecs), ID_BYTES),
                        later.stream().map(Change::toString).toList());
    }

    boolean clusterExists() {
        return snapshot.cluster().isPresent();
    }

    /** While a new pool has to wait, no old one goes, since the new one may be meant to take its place. */
    private void planRemovals(Predicate<Tree> goes) {
        boolean poolWaits = later.stream()
                .anyMatch(change -> change.action().equals(ChangeAction.CREATE)
                        && change.kind().equals(Kind.DEPLOYMENT.kind()));
        Sweep sweep = new Sweep(site);
        for (Sweep.Found found : sweep.unwanted(wanted, goes)) {
            Change change = change(ChangeAction.DELETE, found.tree(), List.of());
            if (poolWaits && Stage.is(Kind.DEPLOYMENT, found.tree())) {
                later.add(change);
                laterSpecs.add(Tree.of(CapiObject.of(found.object()).toString(), Tree.EMPTY));
            } else {
                now.add(new Write(change, () -> sweep.remove(found)));
            }
        }
    }

    private void planImpliedNamespace() {
        try {
            Optional<CapiObject> stored = site.api()
                    .resources(ResourceTypes.NAMESPACE)
                    .find(site.namespace())
                    .map(CapiObject::of);
            if (stored.filter(CapiObject::isDeleting).isPresent()) {
                throw new ConflictException("Cannot create " + site + " yet: its namespace is still being deleted");
            }
            if (stored.isEmpty()) {
                planNamespace(Tree.from(Unstructured.of(ResourceTypes.NAMESPACE, site.namespace())
                        .toTree()));
            }
        } catch (ForbiddenException e) {
            // A caller who is confined to a namespace was given one that exists.
        }
    }

    private void planNamespace(Tree object) {
        Unstructured namespace = Unstructured.fromTree(object).withLabel(Marks.MADE_NAMESPACE, "true");
        missingNamespaces.add(namespace.name());
        now.add(new Write(change(ChangeAction.CREATE, object, List.of()), () -> {
            try {
                site.api().resources(ResourceTypes.NAMESPACE).create(namespace);
            } catch (AlreadyExistsException e) {
                // Another cluster's apply got there first, which serves as well.
            }
        }));
    }

    private void plan(Tree object) {
        CapiObject after = new CapiObject(object);
        Resources<Unstructured> resources =
                Types.handle(site, Types.of(site, object), after.namespace()).withWarningListener(warnings::add);
        Optional<CapiObject> before = resources.find(after.name()).map(CapiObject::of);
        if (before.isEmpty() && Stage.isNamespace(object)) {
            planNamespace(object);
            return;
        }
        before.ifPresent(stored -> check(stored, after));
        Function<WriteOptions, Unstructured> write = writeOf(resources, before, after);
        WriteOptions options = Marks.writeOptions(site);
        Supplier<Tree> dryRun =
                () -> Tree.from(write.apply(options.withDryRun(true)).toTree());
        Change change;
        if (before.filter(stored -> !stored.isDeleting()).isPresent()) {
            List<String> fields = differences(resources, before.get().tree(), dryRun);
            if (fields.isEmpty()) {
                return;
            }
            change = change(ChangeAction.UPDATE, object, fields);
            warnOfEditedTemplate(after, fields);
        } else {
            if (before.isEmpty() && !missingNamespaces.contains(after.namespace())) {
                var unused = dryRun.get();
            }
            change = change(ChangeAction.CREATE, object, List.of());
        }
        if (sequence.mustWait(before, after)) {
            later.add(change);
            laterSpecs.add(Tree.of(after.toString(), object.get("spec")));
        } else {
            now.add(new Write(change, () -> {
                var unused = write.apply(options);
            }));
        }
    }

    private Function<WriteOptions, Unstructured> writeOf(
            Resources<Unstructured> resources, Optional<CapiObject> before, CapiObject after) {
        // The patch is taken against the state that the goal began from, so that it undoes nobody's later write.
        Optional<Tree> basis = snapshot.groups().stream()
                .map(Group::owner)
                .filter(owner ->
                        goal.patches() && before.isPresent() && owner.uid().equals(after.uid()))
                .map(CapiObject::tree)
                .findFirst();
        return basis.isPresent()
                ? options -> resources.patch(
                        after.name(), Patch.merge(MergePatch.between(basis.get(), after.tree())), options)
                : options -> resources.apply(Unstructured.fromTree(after.tree()), options);
    }

    private void check(CapiObject before, CapiObject after) {
        String owner = before.is(Kind.DEPLOYMENT) ? before.clusterName() : before.label(Keys.CLUSTER_NAME);
        if (!owner.isEmpty() && !owner.equals(site.name()) && !before.is(Kind.CLUSTER)) {
            throw new ConflictException("Cannot change " + site + ": " + before + " belongs to the cluster " + owner);
        }
        if (before.isDeleting() && !before.is(Kind.DEPLOYMENT)) {
            throw new ConflictException("Cannot change " + site + " yet: " + before + " is still being deleted");
        }
        predecessor.requireNotDoomed(before);
        if (!before.isDeleting()) {
            sequence.check(before, after).ifPresent(warnings::add);
        }
    }

    /** Lets the server say what the write would change, since only it knows the defaults and who owns which field. */
    private static List<String> differences(Resources<Unstructured> resources, Tree stored, Supplier<Tree> dryRun) {
        Tree before = stored;
        for (int attempt = 1; ; attempt++) {
            Tree after = dryRun.get();
            List<String> fields = Differences.between(before, after);
            boolean sameMoment =
                    before.string("metadata", "resourceVersion").equals(after.string("metadata", "resourceVersion"));
            if (fields.isEmpty() || sameMoment || attempt == COMPARISON_ATTEMPTS) {
                return fields;
            }
            before = Tree.from(resources.get(stored.string("metadata", "name")).toTree());
        }
    }

    private void warnOfEditedTemplate(CapiObject after, List<String> fields) {
        if ((after.is(Kind.MICROVM_TEMPLATE) || after.is(Kind.CONFIG_TEMPLATE))
                && fields.stream().anyMatch(field -> field.startsWith("spec."))) {
            warnings.add(after
                    + " is edited in place, which replaces no machine; give it a new name to roll the change out");
        }
    }

    private static Change change(ChangeAction action, Tree object, List<String> fields) {
        return Change.builder()
                .action(action)
                .kind(object.string("kind"))
                .name(object.string("metadata", "name"))
                .fields(fields)
                .build();
    }
}
