package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.SecretData;
import dev.microvm.sdk.model.internal.tree.MergePatch;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns the objects that a caller gives into a goal. */
public final class ApplyGoal {
    /** What the server sets. A manifest that was exported from a cluster has them, and would be refused for it. */
    private static final List<String> SERVER_METADATA =
            List.of("resourceVersion", "uid", "generation", "creationTimestamp");

    private ApplyGoal() {}

    /** Returns the one Cluster among the objects. */
    public static Resource clusterIn(Manifests manifests) {
        List<Resource> clusters = manifests.resources().stream()
                .filter(object -> Stage.is(Kind.CLUSTER, Tree.from(object.toTree())))
                .toList();
        if (clusters.isEmpty() && manifests.resources().stream().anyMatch(BlueprintDocument::is)) {
            throw new InvalidException(
                    "These manifests hold a blueprint and no Cluster; apply BlueprintFiles.read(manifests)", List.of());
        }
        if (clusters.size() != 1) {
            throw new InvalidException(
                    "An apply takes the objects of exactly one cluster, but these hold " + clusters.size()
                            + " Cluster objects",
                    List.of());
        }
        return clusters.get(0);
    }

    public static Goal of(ClusterSite site, Manifests manifests, List<String> warnings) {
        List<Tree> objects = new ArrayList<>();
        manifests.resources().forEach(object -> objects.add(prepare(site, Tree.from(object.toTree()))));
        Ledger.covering(site, objects).ifPresent(ledger -> objects.add(0, ledger));
        return new Goal(
                snapshot -> KubeVipRestart.leaveOutUnlessStored(
                        snapshot, new LeavingHosts(snapshot, objects).keepingTokens(site)),
                false,
                Optional.of(object -> true),
                warnings);
    }

    private static Tree prepare(ClusterSite site, Tree given) {
        if (given.string("metadata", "name").isEmpty()) {
            String why = "an apply must find the object again, so generateName will not do";
            throw new InvalidException(
                    "A " + given.string("kind") + " has no name: " + why,
                    List.of(Violation.of("metadata.name", "FieldValueRequired", why)));
        }
        Tree object = given.without("status");
        for (String field : SERVER_METADATA) {
            object = object.without("metadata", field);
        }
        if (!Types.of(site, object).namespaced()) {
            object = object.without("metadata", "namespace");
        } else if (object.string("metadata", "namespace").isEmpty()) {
            object = object.withAt(site.namespace(), "metadata", "namespace");
        }
        if (Stage.is(Kind.SECRET, object)) {
            object = withEncodedData(object);
        }
        return Stage.isNamespace(object) ? object : Marks.put(site, object);
    }

    /** Server-side apply never removes a key that it was given in {@code stringData}. */
    private static Tree withEncodedData(Tree secret) {
        Tree encoded = SecretData.encode(secret.stringMap("stringData"));
        return encoded.isEmpty() ? secret : MergePatch.apply(secret.without("stringData"), Tree.of("data", encoded));
    }
}
