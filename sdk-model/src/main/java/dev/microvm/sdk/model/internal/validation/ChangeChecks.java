package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules that compare a set of files with its previous version. */
final class ChangeChecks {
    private static final String STRANDED = "its microVMs can then never be deleted";

    static final List<Check> ALL = List.of(
            Check.of(
                    "template-edited",
                    "A machine template is replaced under a new name, not edited.",
                    List.of(Kind.MICROVM_TEMPLATE, Kind.CONFIG_TEMPLATE),
                    ChangeChecks::edited),
            Check.of(
                    "stranded-microvms",
                    "A MicrovmCluster and its Secrets outlive their Cluster.",
                    ChangeChecks::stranded));

    private ChangeChecks() {}

    private static void edited(Subject template, Check.Scope scope) {
        Field spec = template.at(GroupField.TEMPLATE).child("spec");
        scope.run()
                .earlier(template)
                .filter(old -> !Objects.equals(
                        meaningOf(old.at(GroupField.TEMPLATE).child("spec").value()), meaningOf(spec.value())))
                .ifPresent(old -> scope.warning(
                        template,
                        spec,
                        "this template was edited in place, which replaces no machine; give it a new name and refer to"
                                + " that one to roll the change out"));
    }

    /** Leaves out empty fields, which the server's copy may lack. */
    private static @Nullable Object meaningOf(@Nullable Object value) {
        if (value instanceof Tree tree) {
            Tree.Builder kept = Tree.builder();
            tree.forEach((key, child) -> kept.putUnlessEmpty(key, meaningOf(child)));
            return kept.build();
        }
        return value instanceof List<?> items
                ? items.stream().map(ChangeChecks::meaningOf).toList()
                : value;
    }

    private static void stranded(Check.Scope scope) {
        Inventory before = scope.run().previous();
        Inventory now = scope.objects();
        before.all(Kind.MICROVM_CLUSTER).forEach(oldPool -> {
            Optional<Subject> pool = now.find(oldPool.key());
            Optional<Subject> oldCluster = before.clusterOf(oldPool);
            Optional<Subject> cluster = oldCluster.flatMap(old -> now.find(old.key()));
            if (pool.isPresent()) {
                removedSecrets(pool.get(), scope);
            } else if (cluster.isPresent() && now.isWhole()) {
                scope.error(
                        cluster.get(),
                        cluster.get().at(ClusterField.INFRASTRUCTURE_REF),
                        oldPool.key() + " was removed from under this cluster, and " + STRANDED + "; put it back");
            } else if (now.isWhole()) {
                scope.warning(
                        oldPool,
                        oldPool.root(),
                        "this was removed; delete its Cluster alone and wait for that first, since " + STRANDED);
            }
        });
    }

    private static void removedSecrets(Subject pool, Check.Scope scope) {
        SecretChecks.namesIn(pool).forEach(name -> {
            Key secret = SecretChecks.keyOf(pool, name);
            if (scope.objects().lacks(secret)
                    && scope.run().previous().find(secret).isPresent()) {
                scope.error(
                        pool, name, secret + " was removed from under this cluster, and " + STRANDED + "; put it back");
            }
        });
    }
}
