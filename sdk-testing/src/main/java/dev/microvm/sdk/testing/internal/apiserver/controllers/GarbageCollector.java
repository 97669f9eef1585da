package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletes;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Deletion;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Updates;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deletes objects whose owners are gone, and carries out the policies {@code Foreground} and {@code Orphan}. */
final class GarbageCollector implements Controller {
    static final String MANAGER = "kube-controller-manager";

    private enum Owner {
        PRESENT,
        WAITING_FOR_DEPENDENTS,
        GONE
    }

    private final Backend backend;

    /** The objects that name each uid as an owner. */
    private final Map<String, Set<Key>> dependents = new HashMap<>();

    /** The objects that wait in the foreground, by uid. */
    private final Map<String, Key> waiting = new HashMap<>();

    GarbageCollector(Backend backend) {
        this.backend = backend;
    }

    @Override
    public void observe(Change change, Consumer<Key> lookAt) {
        Tree before = change.before() == null ? Tree.EMPTY : change.before();
        Tree after = change.after() == null ? Tree.EMPTY : change.after();
        if (!owners(before).equals(owners(after))) {
            for (Tree owner : owners(before)) {
                dependents.computeIfPresent(
                        owner.string("uid"), (uid, keys) -> keys.remove(change.key()) && keys.isEmpty() ? null : keys);
                Optional.ofNullable(waiting.get(owner.string("uid"))).ifPresent(lookAt);
            }
            owners(after)
                    .forEach(owner -> dependents
                            .computeIfAbsent(owner.string("uid"), uid -> new LinkedHashSet<>())
                            .add(change.key()));
            lookAt.accept(change.key());
        }
        if (change.after() == null || (waits(after) && !waits(before))) {
            dependentsOf(before).forEach(lookAt);
        }
        if (waits(after)) {
            waiting.put(uid(after), change.key());
        } else {
            waiting.remove(uid(before));
        }
        if (Metadata.isDeleting(after)) {
            lookAt.accept(change.key());
        }
    }

    @Override
    public void reconcile(Key key) {
        Tree object = backend.store().get(key);
        if (object == null) {
            return;
        }
        if (!Metadata.isDeleting(object)) {
            collect(key, object);
        } else if (Metadata.finalizers(object).contains(ObjectMetaRules.ORPHAN)) {
            dependentsOf(object).stream()
                    .filter(dependent -> backend.store().get(dependent) != null)
                    .forEach(dependent -> disown(dependent, Set.of(uid(object))));
            edit(key, live -> Metadata.withoutFinalizer(live, ObjectMetaRules.ORPHAN));
        } else if (waits(object) && !isBlocked(object)) {
            edit(key, live -> Metadata.withoutFinalizer(live, ObjectMetaRules.FOREGROUND_DELETION));
        }
    }

    @Override
    public void reset() {
        dependents.clear();
        waiting.clear();
    }

    private void collect(Key key, Tree object) {
        Map<Owner, Set<String>> owners = new EnumMap<>(Owner.class);
        owners(object)
                .forEach(owner -> owners.computeIfAbsent(state(owner, key), any -> new HashSet<>())
                        .add(owner.string("uid")));
        boolean kept = owners.remove(Owner.PRESENT) != null;
        if (owners.isEmpty()) {
            return;
        }
        if (kept) {
            disown(key, owners.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
            return;
        }
        boolean foreground = owners.containsKey(Owner.WAITING_FOR_DEPENDENTS)
                && !dependentsOf(object).isEmpty();
        if (foreground && dependentsOf(object).stream().anyMatch(waiting::containsValue)) {
            // The owners may form a cycle, in which each would wait for the next for ever.
            edit(
                    key,
                    live -> Metadata.withList(
                            live,
                            "ownerReferences",
                            owners(live).stream()
                                    .map(owner -> owner.with("blockOwnerDeletion", false))
                                    .toList()));
        }
        Deletes.delete(backend, call(key), Deletion.of(object, foreground ? "Foreground" : ""));
    }

    /** An owner that cannot be looked up counts as present, as it does for the real collector. */
    private Owner state(Tree reference, Key dependent) {
        Kind kind = backend.catalog()
                .findByKind(reference.string("apiVersion"), reference.string("kind"))
                .orElse(null);
        if (kind == null
                || (kind.has(Kind.Trait.NAMESPACED) && dependent.namespace().isEmpty())) {
            return Owner.PRESENT;
        }
        Tree owner = backend.store()
                .get(Key.of(
                        kind.shelf(),
                        kind.has(Kind.Trait.NAMESPACED) ? dependent.namespace() : "",
                        reference.string("name")));
        if (owner == null || !uid(owner).equals(reference.string("uid"))) {
            return Owner.GONE;
        }
        return waits(owner) ? Owner.WAITING_FOR_DEPENDENTS : Owner.PRESENT;
    }

    private boolean isBlocked(Tree owner) {
        return dependents.getOrDefault(uid(owner), Set.of()).stream()
                .flatMap(key -> Stream.ofNullable(backend.store().get(key)))
                .flatMap(dependent -> owners(dependent).stream())
                .anyMatch(reference -> reference.isTrue("blockOwnerDeletion")
                        && reference.string("uid").equals(uid(owner)));
    }

    private void disown(Key dependent, Set<String> uids) {
        edit(
                dependent,
                live -> Metadata.withList(
                        live,
                        "ownerReferences",
                        owners(live).stream()
                                .filter(owner -> !uids.contains(owner.string("uid")))
                                .toList()));
    }

    private void edit(Key key, UnaryOperator<Tree> change) {
        Updates.edit(backend, call(key), change);
    }

    private Call call(Key key) {
        Kind kind = backend.catalog().findByShelf(key.shelf()).orElseThrow(() -> Failure.generic(404));
        return Call.internal(Target.of(kind, key), MANAGER);
    }

    private List<Key> dependentsOf(Tree owner) {
        return List.copyOf(dependents.getOrDefault(uid(owner), Set.of()));
    }

    private static boolean waits(Tree object) {
        return Metadata.isDeleting(object) && Metadata.finalizers(object).contains(ObjectMetaRules.FOREGROUND_DELETION);
    }

    private static List<Tree> owners(Tree object) {
        return object.trees("metadata", "ownerReferences");
    }

    private static String uid(Tree object) {
        return object.string("metadata", "uid");
    }
}
