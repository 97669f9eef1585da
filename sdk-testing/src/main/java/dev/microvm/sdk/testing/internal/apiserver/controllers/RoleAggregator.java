package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Backend;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Call;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Target;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Updates;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Gives each ClusterRole with an {@code aggregationRule} the rules of those that it selects. */
record RoleAggregator(Backend backend) implements Controller {
    private static final Key ALL = Key.of(BuiltinKinds.CLUSTER_ROLE.shelf(), "", "");

    @Override
    public void observe(Change change, Consumer<Key> lookAt) {
        if (change.key().shelf().equals(ALL.shelf())) {
            lookAt.accept(ALL);
        }
    }

    @Override
    public void reconcile(Key key) {
        for (Tree role :
                roles().filter(each -> each.containsKey("aggregationRule")).toList()) {
            // The order is fixed, so that roles which select each other converge.
            List<Tree> rules = roles().filter(part -> isPart(part, role))
                    .flatMap(part -> part.trees("rules").stream())
                    .distinct()
                    .sorted(Comparator.comparing(Json::toText))
                    .toList();
            if (!rules.equals(role.trees("rules"))) {
                Updates.edit(
                        backend,
                        Call.internal(Target.of(BuiltinKinds.CLUSTER_ROLE, role), "clusterrole-aggregation-controller"),
                        live -> live.with("rules", rules));
            }
        }
    }

    private Stream<Tree> roles() {
        return backend.store().list(Scan.of(ALL.shelf(), "")).objects().stream();
    }

    private static boolean isPart(Tree part, Tree whole) {
        return !part.string("metadata", "name").equals(whole.string("metadata", "name"))
                && whole.trees("aggregationRule", "clusterRoleSelectors").stream()
                        .anyMatch(
                                selector -> LabelSelector.fromTree(selector).matches(part.tree("metadata", "labels")));
    }
}
