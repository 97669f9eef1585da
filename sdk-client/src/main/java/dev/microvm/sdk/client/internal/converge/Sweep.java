package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds and removes the objects that apply made for a cluster. */
final class Sweep {
    /** An object, with the handle that reaches it. */
    record Found(Resources<Unstructured> resources, Unstructured object) {
        Tree tree() {
            return Tree.from(object.toTree());
        }

        boolean isDeleting() {
            return CapiObject.of(object).isDeleting();
        }
    }

    /**
     * What an apply leaves even when it no longer lists it. Old machines and sets still refer to a replaced template,
     * and without its control plane or MicrovmCluster a cluster could not even be deleted.
     */
    private static final Set<Kind> NEVER_PRUNED =
            Set.of(Kind.MICROVM_TEMPLATE, Kind.CONFIG_TEMPLATE, Kind.CONTROL_PLANE, Kind.MICROVM_CLUSTER);

    private final ClusterSite site;

    Sweep(ClusterSite site) {
        this.site = site;
    }

    /** Returns the marked objects in the order to remove them. */
    List<Found> all() {
        return marked(Set.of());
    }

    /** Returns the marked objects that are neither among the wanted ones nor named by one of them. */
    List<Found> unwanted(List<Tree> wanted, Predicate<Tree> goes) {
        Set<String> kept =
                wanted.stream().map(object -> new CapiObject(object).toString()).collect(Collectors.toSet());
        return marked(NEVER_PRUNED).stream()
                .filter(found -> !found.isDeleting()
                        && !kept.contains(CapiObject.of(found.object()).toString()))
                .filter(found -> goes.test(found.tree()) && !isNamedData(found.tree(), wanted))
                .toList();
    }

    /** Tells whether this is a Secret or ConfigMap that the objects now refer to without giving it. */
    private static boolean isNamedData(Tree object, List<Tree> wanted) {
        return (Stage.is(Kind.SECRET, object) || Stage.is(Kind.CONFIG_MAP, object))
                && wanted.stream().anyMatch(other -> mentions(other.get("spec"), object.string("metadata", "name")));
    }

    private static boolean mentions(@Nullable Object value, String name) {
        if (value instanceof Tree tree) {
            return tree.values().stream().anyMatch(child -> mentions(child, name));
        }
        return value instanceof List<?> items
                ? items.stream().anyMatch(item -> mentions(item, name))
                : name.equals(value);
    }

    private List<Found> marked(Set<Kind> except) {
        List<Resources<Unstructured>> places = new ArrayList<>();
        Stage.KINDS.stream().filter(kind -> !except.contains(kind)).forEach(kind -> places.add(site.resources(kind)));
        for (Ledger.Place place : Ledger.read(site)) {
            Types.find(site, place.apiVersion(), place.kind())
                    .filter(type -> !type.equals(ResourceTypes.NAMESPACE))
                    .ifPresent(type -> places.add(Types.handle(site, type, place.namespace())));
        }
        Collections.reverse(places);
        return places.stream()
                .flatMap(place -> list(place.withLabel(Marks.key(site), site.namespace())).stream())
                .toList();
    }

    /** Lists, and takes a kind that the server lacks to have no objects. */
    static List<Found> list(Resources<Unstructured> resources) {
        try {
            return resources.list().stream()
                    .map(object -> new Found(resources, object))
                    .toList();
        } catch (NotFoundException e) {
            return List.of();
        }
    }

    /** Deletes an object or, if another cluster also has or needs it, takes this cluster's mark off it. */
    void remove(Found found) {
        try {
            Unstructured latest = heirOf(found)
                    .map(heir ->
                            found.resources().edit(found.object().name(), object -> Marks.passOn(site, object, heir)))
                    .orElse(found.object());
            if (Marks.isShared(site, latest)) {
                // The other cluster may be leaving at this very moment, and one of the two must be the last.
                latest = found.resources()
                        .edit(
                                latest.name(),
                                object -> Marks.isShared(site, object)
                                        ? object.without("metadata", "labels", Marks.key(site))
                                        : object);
            }
            if (!Marks.isShared(site, latest)) {
                deleteExactly(found.resources(), latest);
            }
        } catch (NotFoundException e) {
            // The garbage collector was quicker.
        }
    }

    /** Returns another cluster that reaches its hosts with this Secret, and could delete no microVM without it. */
    private Optional<String> heirOf(Found found) {
        if (!Stage.is(Kind.SECRET, found.tree()) || !found.object().namespace().equals(site.namespace())) {
            return Optional.empty();
        }
        return list(site.resources(Kind.MICROVM_CLUSTER)).stream()
                .filter(other -> !other.object().labels().containsKey(Marks.key(site)))
                .filter(other -> List.of(
                                other.tree().string("spec", "tlsSecretRef"),
                                other.tree().string("spec", "placement", "staticPool", "basicAuthSecret"))
                        .contains(found.object().name()))
                .map(other -> CapiObject.of(other.object()))
                .map(other -> other.clusterName().isEmpty() ? other.name() : other.clusterName())
                .filter(name -> !name.equals(site.name()))
                .findFirst();
    }

    /** Deletes this object, and not a later one of its name. */
    static void deleteExactly(Resources<Unstructured> resources, Resource object) {
        try {
            resources.delete(
                    object.name(),
                    DeleteOptions.builder().uid(object.metadata().uid()).build());
        } catch (ConflictException e) {
            // The name is another object's by now, so this one is gone.
        }
    }
}
