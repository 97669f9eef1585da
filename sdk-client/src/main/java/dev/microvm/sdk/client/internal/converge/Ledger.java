package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ConfigMap that says where else to look for a cluster's objects: in other kinds, or in other namespaces. It is
 * written before them and deleted after them, and most clusters need none.
 */
final class Ledger {
    /** A kind in a namespace, which is empty for a kind that has none. For a Namespace it is the name. */
    record Place(String apiVersion, String kind, String namespace) {}

    private Ledger() {}

    static String name(ClusterSite site) {
        return site.name() + "-applied-kinds";
    }

    static List<Place> read(ClusterSite site) {
        return site.find(Kind.CONFIG_MAP, name(site)).stream()
                .flatMap(ledger -> ledger.tree().string("data", "places").lines())
                .map(line -> line.split(" ", -1))
                .filter(parts -> parts.length == 3)
                .map(parts -> new Place(parts[0], parts[1], parts[2]))
                .toList();
    }

    /** Returns the ledger that these objects need, if any. It forgets no place, since objects may be left there. */
    static Optional<Tree> covering(ClusterSite site, List<Tree> objects) {
        Stream<Place> needed = objects.stream().flatMap(object -> unusualPlaceOf(site, object).stream());
        String places = Stream.concat(read(site).stream(), needed)
                .map(place -> place.apiVersion() + " " + place.kind() + " " + place.namespace() + "\n")
                .distinct()
                .sorted()
                .collect(Collectors.joining());
        if (places.isEmpty()) {
            return Optional.empty();
        }
        Unstructured ledger = Unstructured.of(ResourceTypes.CONFIG_MAP, name(site))
                .withNamespace(site.namespace())
                .with("data", Map.of("places", places));
        return Optional.of(Marks.put(site, Tree.from(ledger.toTree())));
    }

    private static Optional<Place> unusualPlaceOf(ClusterSite site, Tree object) {
        boolean namespace = Stage.isNamespace(object);
        String where = object.string("metadata", namespace ? "name" : "namespace");
        boolean usualKind = namespace
                || Stage.is(Kind.CLUSTER, object)
                || Stage.kindOf(object).filter(Stage.KINDS::contains).isPresent();
        return usualKind && where.equals(site.namespace())
                ? Optional.empty()
                : Optional.of(new Place(object.string("apiVersion"), object.string("kind"), where));
    }
}
