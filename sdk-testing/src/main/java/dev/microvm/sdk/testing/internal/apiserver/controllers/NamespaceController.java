package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Namespaces;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Condition;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Metadata;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Updates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Empties a namespace that is being deleted, and then removes its finalizer. */
final class NamespaceController implements Controller {
    /** The real controller waits five seconds. Some wait is kept, so that clients do meet a terminating namespace. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final String SHELF = BuiltinKinds.NAMESPACE.shelf();
    private static final List<Condition> NO_FAILURES = List.of(
            new Condition(
                    "NamespaceDeletionDiscoveryFailure",
                    false,
                    "ResourcesDiscovered",
                    "All resources successfully discovered"),
            new Condition(
                    "NamespaceDeletionGroupVersionParsingFailure",
                    false,
                    "ParsedGroupVersions",
                    "All legacy kube types successfully parsed"),
            new Condition(
                    "NamespaceDeletionContentFailure",
                    false,
                    "ContentDeleted",
                    "All content successfully deleted, may be waiting on finalization"));

    private final Backend backend;
    private final BiConsumer<Controller, Key> runLater;
    private final Set<String> emptying = new HashSet<>();

    NamespaceController(Backend backend, BiConsumer<Controller, Key> runLater) {
        this.backend = backend;
        this.runLater = runLater;
    }

    @Override
    public void observe(Change change, Consumer<Key> lookAt) {
        Key key = change.key();
        Tree after = change.after();
        if (!key.shelf().equals(SHELF)) {
            if (emptying.contains(key.namespace())) {
                lookAt.accept(Key.of(SHELF, "", key.namespace()));
            }
        } else if (after == null) {
            emptying.remove(key.name());
        } else if (Metadata.isDeleting(after) && change.before() != null && !Metadata.isDeleting(change.before())) {
            CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> runLater.accept(this, key));
        }
    }

    @Override
    public void reconcile(Key key) {
        Tree namespace = backend.store().get(key);
        if (namespace == null || !Metadata.isDeleting(namespace)) {
            return;
        }
        emptying.add(key.name());
        Map<String, Integer> resources = new TreeMap<>();
        Map<String, Integer> finalizers = new TreeMap<>();
        for (Kind kind : backend.catalog().stored()) {
            for (Tree held :
                    kind.has(Kind.Trait.NAMESPACED) ? Sweep.deleteAll(backend, kind, key.name()) : List.<Tree>of()) {
                resources.merge(kind.names().plural() + "." + kind.names().group(), 1, Integer::sum);
                Metadata.finalizers(held).forEach(finalizer -> finalizers.merge(finalizer, 1, Integer::sum));
            }
        }
        Target target = Target.of(BuiltinKinds.NAMESPACE, key);
        Updates.edit(
                backend,
                Call.internal(target.at("status"), GarbageCollector.MANAGER),
                live -> withConditions(live, resources, finalizers));
        if (resources.isEmpty()) {
            Updates.edit(
                    backend,
                    Call.internal(target.at("finalize"), GarbageCollector.MANAGER),
                    live -> live.withAt(
                            live.strings("spec", "finalizers").stream()
                                    .filter(name -> !name.equals(Namespaces.FINALIZER))
                                    .toList(),
                            "spec",
                            "finalizers"));
        }
    }

    @Override
    public void reset() {
        emptying.clear();
    }

    private Tree withConditions(Tree namespace, Map<String, Integer> resources, Map<String, Integer> finalizers) {
        List<Condition> conditions = new ArrayList<>(NO_FAILURES);
        conditions.add(
                resources.isEmpty()
                        ? new Condition(
                                "NamespaceContentRemaining",
                                false,
                                "ContentRemoved",
                                "All content successfully removed")
                        : new Condition(
                                "NamespaceContentRemaining",
                                true,
                                "SomeResourcesRemain",
                                "Some resources are remaining: " + counts(resources, " has ")));
        conditions.add(
                finalizers.isEmpty()
                        ? new Condition(
                                "NamespaceFinalizersRemaining",
                                false,
                                "ContentHasNoFinalizers",
                                "All content-preserving finalizers finished")
                        : new Condition(
                                "NamespaceFinalizersRemaining",
                                true,
                                "SomeFinalizersRemain",
                                "Some content in the namespace has finalizers remaining: "
                                        + counts(finalizers, " in ")));
        Tree result = namespace;
        for (Condition condition : conditions) {
            result = condition.setOn(result, backend.now());
        }
        return result;
    }

    private static String counts(Map<String, Integer> counts, String verb) {
        return counts.entrySet().stream()
                .map(entry -> entry.getKey() + verb + entry.getValue() + " resource instances")
                .collect(Collectors.joining(", "));
    }
}
