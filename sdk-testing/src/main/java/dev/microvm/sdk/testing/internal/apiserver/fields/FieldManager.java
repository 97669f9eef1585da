package dev.microvm.sdk.testing.internal.apiserver.fields;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Records who owns each field, for one write by one manager. */
public final class FieldManager {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /** Nobody owns what identifies an object, or what the server keeps. */
    private static final FieldSet UNOWNED = FieldSet.read(Json.readTree("""
            {"f:apiVersion": {}, "f:kind": {}, "f:metadata": {".": {}, "f:name": {}, "f:namespace": {},
             "f:creationTimestamp": {}, "f:selfLink": {}, "f:uid": {}, "f:generation": {}, "f:managedFields": {},
             "f:resourceVersion": {}}}"""));

    private final Shape shape;
    private final Manager manager;
    private final Predicate<String> writable;
    private final String now;

    /**
     * Prepares for a write.
     *
     * @param writable tells which top-level fields the write can own
     */
    public FieldManager(Schema root, Manager manager, Predicate<String> writable, String now) {
        this.shape = new Shape(root, true);
        this.manager = manager;
        this.writable = writable;
        this.now = now;
    }

    /** Tells whether two objects differ in nothing but the times in their entries. */
    public static boolean differOnlyInTimes(Tree one, Tree other) {
        return withoutEntries(one).equals(withoutEntries(other))
                && timeless(one).equals(timeless(other));
    }

    private static Set<Tree> timeless(Tree object) {
        return object.trees("metadata", "managedFields").stream()
                .map(entry -> entry.without("time"))
                .collect(Collectors.toSet());
    }

    /** Returns the new object of a create, update or patch, with the manager as the owner of what it changed. */
    public Tree update(Tree live, Tree changed) {
        Owners owners = Owners.of(manager.subresource().isEmpty() ? changed : live);
        if (owners.entries().isEmpty()
                && !changed.list("metadata", "managedFields").equals(List.of(Tree.EMPTY))) {
            owners = Owners.of(live);
        }
        // Once an object's entries have been cleared, only an apply starts them again.
        if (!owners.entries().isEmpty() || live.at("metadata", "uid") == null) {
            track(owners, manager, live, changed);
        }
        return owners.writeTo(changed);
    }

    /**
     * Merges a configuration into the live object.
     *
     * @param blank an object of the kind with nothing set
     * @throws Failure if the configuration does not fit the schema, or conflicts and is not forced
     */
    public Tree apply(Tree live, Tree blank, Tree config, boolean force) {
        ShapeCheck.problems(shape, config).ifPresent(problems -> {
            String apiVersion = manager.apiVersion().contains("/") ? manager.apiVersion() : "/" + manager.apiVersion();
            throw Failure.unclassified("failed to create typed patch object (" + config.string("metadata", "namespace")
                    + "/" + config.string("metadata", "name") + "; " + apiVersion + ", Kind=" + config.string("kind")
                    + "): " + problems);
        });
        Owners owners = Owners.of(live);
        if (owners.entries().isEmpty()) {
            track(
                    owners,
                    new Manager("before-first-apply", false, manager.apiVersion(), manager.subresource()),
                    blank,
                    live);
        }
        Owners.Entry previous = owners.take(manager);
        FieldSet wanted = Merging.mentioned(shape, config).within(writable);
        Tree before = withoutEntries(live);
        Tree merged = (Tree) requireNonNull(Merging.merge(shape, before, config));
        Tree after =
                Merging.prune(shape, merged, previous.fields(), owners.all().union(wanted));
        Difference difference = Difference.between(shape, before, after).within(writable);
        if (!force) {
            refuseConflicts(owners, difference.changed().minus(fromClientSideApply(before)));
        }
        owners.revoke(difference);
        owners.grant(manager, wanted.minus(UNOWNED), after.equals(before) ? previous.time() : now);
        return owners.writeTo(withLastApplied(after, config));
    }

    private void track(Owners owners, Manager writer, Tree before, Tree after) {
        Difference difference = Difference.between(shape, withoutEntries(before), withoutEntries(after))
                .within(writable);
        // A Scale shows only the owners of the replicas. If there are none it has no entries, and is not tracked.
        boolean unclaimed =
                isScale() && owners.all().intersection(difference.changed()).isEmpty();
        owners.revoke(difference);
        FieldSet taken = difference.changed().minus(UNOWNED);
        if (!taken.isEmpty() && !unclaimed) {
            // The real server records no time for a write to the scale.
            owners.grant(writer, taken, isScale() ? "" : now);
        }
    }

    /** kubectl may take over, without a conflict, what its client-side apply set and nobody has changed since. */
    private FieldSet fromClientSideApply(Tree live) {
        if (!followsClientSideApply(live)) {
            return FieldSet.NONE;
        }
        try {
            Tree lastApplied = Json.readTree(live.string("metadata", "annotations", LAST_APPLIED));
            Difference since = Difference.between(shape, lastApplied, live);
            return Merging.mentioned(shape, lastApplied).minus(since.changed()).minus(since.removed());
        } catch (MalformedJsonException e) {
            return FieldSet.NONE;
        }
    }

    private Tree withLastApplied(Tree object, Tree config) {
        if (!followsClientSideApply(object)) {
            return object;
        }
        String text = Json.toText(config.without("metadata", "annotations", LAST_APPLIED)) + "\n";
        return object.withAt(text, "metadata", "annotations", LAST_APPLIED);
    }

    private boolean isScale() {
        return manager.subresource().equals("scale");
    }

    private boolean followsClientSideApply(Tree object) {
        return manager.name().equals("kubectl")
                && !object.string("metadata", "annotations", LAST_APPLIED).isEmpty();
    }

    private static void refuseConflicts(Owners owners, FieldSet changed) {
        Map<String, List<String>> conflicts = new TreeMap<>();
        for (Owners.Entry entry : owners.entries()) {
            FieldSet contested = entry.fields().intersection(changed);
            if (!contested.isEmpty()) {
                conflicts.put(entry.manager().describe(), contested.describe());
            }
        }
        List<Tree> causes = new ArrayList<>();
        StringJoiner lines = new StringJoiner("\n");
        conflicts.forEach((owner, paths) -> {
            paths.forEach(path -> causes.add(Failure.cause("FieldManagerConflict", "conflict with " + owner, path)));
            lines.add("conflicts with " + owner + ":\n- " + String.join("\n- ", paths));
        });
        if (!causes.isEmpty()) {
            String summary = causes.size() == 1
                    ? "1 conflict: " + causes.get(0).string("message") + ": "
                            + causes.get(0).string("field")
                    : causes.size() + " conflicts: " + lines;
            throw new Failure(409, "Conflict", "Apply failed with " + summary, null).withCauses(causes);
        }
    }

    private static Tree withoutEntries(Tree object) {
        return object.without("metadata", "managedFields");
    }
}
