package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The content of a ConfigMap that says which unusual kinds and other namespaces hold a cluster's objects. It is written
 * before those objects and deleted after them, and most clusters need none.
 */
public record AppliedKinds(List<Place> places) {
    /** A kind and a namespace. The namespace is empty for a cluster-scoped kind, but a Namespace gives its own name. */
    public record Place(String apiVersion, String kind, String namespace) {}

    /** The kinds that are always searched, in the order in which they are written. */
    public static final List<Kind> USUAL = List.of(
            Kind.SECRET,
            Kind.CONFIG_MAP,
            Kind.MICROVM_CLUSTER,
            Kind.MICROVM_TEMPLATE,
            Kind.CONFIG_TEMPLATE,
            Kind.RESOURCE_SET,
            Kind.CONTROL_PLANE,
            Kind.DEPLOYMENT,
            Kind.HEALTH_CHECK);

    public static ObjectKey key(String namespace, String cluster) {
        return ObjectKey.of(Kind.CONFIG_MAP, namespace, cluster + "-applied-kinds");
    }

    public static AppliedKinds in(Optional<CapiObject> configMap) {
        return new AppliedKinds(configMap.stream()
                .flatMap(found -> found.tree().string("data", "places").lines())
                .map(line -> line.split(" ", -1))
                .filter(parts -> parts.length == 3)
                .map(parts -> new Place(parts[0], parts[1], parts[2]))
                .toList());
    }

    /** Returns the ConfigMap that these objects need, if any. It keeps earlier places, where objects may remain. */
    public Optional<CapiObject> covering(List<CapiObject> objects, ObjectKey key) {
        Stream<Place> needed = objects.stream().flatMap(object -> unusualPlaceOf(object, key.namespace()).stream());
        String text = Stream.concat(places.stream(), needed)
                .map(place -> place.apiVersion() + " " + place.kind() + " " + place.namespace() + "\n")
                .distinct()
                .sorted()
                .collect(Collectors.joining());
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(CapiObject.of(Unstructured.of(ResourceTypes.CONFIG_MAP, key.name())
                        .withNamespace(key.namespace())
                        .with("data", Map.of("places", text))));
    }

    private static Optional<Place> unusualPlaceOf(CapiObject object, String home) {
        ObjectKey key = ObjectKey.of(object);
        String where = key.isNamespace() ? key.name() : key.namespace();
        boolean usualKind =
                key.isNamespace() || key.is(Kind.CLUSTER) || USUAL.stream().anyMatch(key::is);
        return usualKind && where.equals(home)
                ? Optional.empty()
                : Optional.of(new Place(object.apiVersion(), object.kind(), where));
    }
}
