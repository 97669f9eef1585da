package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Does the reads of an apply, an upgrade or a deletion. */
public record StateReader(ClusterSite site) {
    /** The kinds that an apply never prunes, and so need not list. It has no permission to list templates. */
    public static final Set<Kind> NEVER_PRUNED =
            Set.of(Kind.MICROVM_TEMPLATE, Kind.CONFIG_TEMPLATE, Kind.CONTROL_PLANE, Kind.MICROVM_CLUSTER);

    /**
     * Reads what a goal needs beyond the snapshot. The Cluster was read first, so nothing in the state is older than
     * its notes.
     */
    public ClusterState read(ClusterSnapshot snapshot, Goal goal) {
        Map<ObjectKey, CapiObject> known = new HashMap<>();
        Stream.of(
                        snapshot.cluster().stream(),
                        snapshot.infrastructure().stream(),
                        snapshot.groups().stream().map(Group::owner))
                .flatMap(objects -> objects)
                .forEach(object -> known.put(ObjectKey.of(object), object));
        Map<ObjectKey, CapiObject> stored = new HashMap<>(known);
        Map<ObjectKey, String> versions = new LinkedHashMap<>();
        if (goal.whole()) {
            versions.put(Notes.placeholderKey(site.namespace(), site.name()), "v1");
            versions.put(AppliedKinds.key(site.namespace(), site.name()), "v1");
        }
        goal.objects().forEach(object -> versions.put(ObjectKey.of(object), object.apiVersion()));
        related(snapshot, goal).forEach(versions::putIfAbsent);
        versions.forEach((key, apiVersion) -> {
            if (!known.containsKey(key) || !known.get(key).apiVersion().equals(apiVersion)) {
                find(resources(apiVersion, key), key).ifPresent(object -> stored.put(key, object));
            }
        });

        if (goal.upgrade().isPresent()) {
            readKubeadmSpecs(snapshot, stored);
        }
        boolean creates = goal.whole() && snapshot.cluster().isEmpty();
        boolean namespaceMissing = creates && readNamespace(stored);
        List<CapiObject> marked = goal.whole() && !namespaceMissing
                ? marked(
                        AppliedKinds.in(
                                Optional.ofNullable(stored.get(AppliedKinds.key(site.namespace(), site.name())))),
                        NEVER_PRUNED)
                : List.of();
        boolean secretMayGo = marked.stream()
                .map(ObjectKey::of)
                .anyMatch(key -> key.is(Kind.SECRET)
                        && goal.objects().stream().map(ObjectKey::of).noneMatch(key::equals));
        return new ClusterState(
                snapshot,
                stored,
                marked,
                secretMayGo ? neighbours() : List.of(),
                creates && !namespaceMissing ? generatedSecrets() : List.of(),
                foreignMicrovms(snapshot, goal),
                namespaceMissing);
    }

    private void readKubeadmSpecs(ClusterSnapshot snapshot, Map<ObjectKey, CapiObject> stored) {
        try {
            snapshot.pools()
                    .forEach(
                            pool -> site.find(Kind.CONFIG_TEMPLATE, pool.owner().kubeadmConfigName())
                                    .ifPresent(template -> stored.put(ObjectKey.of(template), template)));
        } catch (ForbiddenException e) {
            // An upgrade does not need this permission. Without it, only the control plane's arguments are checked.
        }
    }

    private List<CapiObject> foreignMicrovms(ClusterSnapshot snapshot, Goal goal) {
        boolean declaresCapacity = (goal.whole() ? goal.objects().stream() : snapshot.infrastructure().stream())
                .anyMatch(object -> object.hasAnnotation(HostNotes.CAPACITY));
        return declaresCapacity
                ? site.visible().list(Kind.MICROVM_MACHINE, site.layout()).stream()
                        .filter(microvm -> !(microvm.namespace().equals(site.namespace())
                                && microvm.clusterName().equals(site.name())))
                        .toList()
                : List.of();
    }

    /** Reads any of these objects that the state lacks, and returns the state with those that exist. */
    public ClusterState alsoRead(ClusterState state, List<ObjectKey> keys) {
        Map<ObjectKey, CapiObject> stored = new HashMap<>(state.stored());
        keys.stream()
                .filter(key -> !stored.containsKey(key))
                .forEach(key -> find(key).ifPresent(object -> stored.put(key, object)));
        return new ClusterState(
                state.snapshot(),
                stored,
                state.marked(),
                state.neighbours(),
                state.generatedSecrets(),
                state.foreignMicrovms(),
                state.namespaceMissing());
    }

    /** Returns the objects outside the goal that the planner compares it with, each with its API version. */
    private Map<ObjectKey, String> related(ClusterSnapshot snapshot, Goal goal) {
        Map<ObjectKey, String> related = new LinkedHashMap<>();
        BiConsumer<Kind, String> add = (kind, name) -> related.put(
                ObjectKey.of(kind, site.namespace(), name),
                goal.objects().stream()
                        .filter(object -> ObjectKey.of(object).is(kind))
                        .map(CapiObject::apiVersion)
                        .findFirst()
                        .orElse(kind.apiVersion(site.layout())));
        for (Group group : snapshot.groups()) {
            group.machineTemplatesInUse().forEach(name -> add.accept(Kind.MICROVM_TEMPLATE, name));
            if (goal.whole()) {
                group.configTemplatesInUse().forEach(name -> add.accept(Kind.CONFIG_TEMPLATE, name));
            }
        }
        goal.objects().stream()
                .filter(object -> ObjectKey.of(object).makesMachines())
                .forEach(group -> add.accept(Kind.MICROVM_TEMPLATE, group.infrastructureName()));
        if (goal.whole()) {
            snapshot.infrastructure()
                    .ifPresent(found -> add.accept(Kind.SECRET, new MicrovmClusterView(found).tokenSecret()));
        }
        related.keySet().removeIf(key -> key.name().isEmpty());
        return related;
    }

    /** Adds the cluster's namespace, and tells whether it is missing. */
    private boolean readNamespace(Map<ObjectKey, CapiObject> stored) {
        ObjectKey key = namespaceKey(site.namespace());
        try {
            find(key).ifPresent(namespace -> stored.put(key, namespace));
            return !stored.containsKey(key);
        } catch (ForbiddenException e) {
            // A caller who is confined to one namespace can be assumed to have an existing one.
            return false;
        }
    }

    public static ObjectKey namespaceKey(String name) {
        return new ObjectKey("", ResourceTypes.NAMESPACE.kind(), "", name);
    }

    /** Returns the objects with this cluster's label, in the order to remove them. */
    public List<CapiObject> marked(AppliedKinds applied, Set<Kind> except) {
        List<String> labels = new Ownership(site.namespace(), site.name()).labelKeys();
        List<Resources<Unstructured>> places = new ArrayList<>();
        AppliedKinds.USUAL.stream()
                .filter(kind -> !except.contains(kind))
                .forEach(kind -> places.add(site.resources(kind).withLabel(labels.get(0), site.namespace())));
        for (AppliedKinds.Place place : applied.places()) {
            findType(place.apiVersion(), place.kind())
                    .filter(type -> !type.equals(ResourceTypes.NAMESPACE))
                    .ifPresent(type -> labels.forEach(label ->
                            places.add(resources(type, place.namespace()).withLabel(label, site.namespace()))));
        }
        Collections.reverse(places);
        Map<ObjectKey, CapiObject> found = new LinkedHashMap<>();
        places.forEach(place -> list(place).forEach(object -> found.putIfAbsent(ObjectKey.of(object), object)));
        return List.copyOf(found.values());
    }

    public List<CapiObject> neighbours() {
        return list(site.resources(Kind.MICROVM_CLUSTER));
    }

    /** Returns the certificates, kubeconfig and bootstrap data that the controllers wrote. */
    public List<CapiObject> generatedSecrets() {
        return list(site.resources(Kind.SECRET).withLabel(Keys.CLUSTER_NAME, site.name())).stream()
                .filter(secret -> secret.owner(Kind.CONTROL_PLANE)
                        .or(() -> secret.owner(Kind.CONFIG))
                        .isPresent())
                .toList();
    }

    /** Lists objects. A kind that the server lacks counts as having none. */
    public static List<CapiObject> list(Resources<Unstructured> resources) {
        try {
            return resources.list().stream().map(CapiObject::of).toList();
        } catch (NotFoundException e) {
            return List.of();
        }
    }

    public Optional<CapiObject> find(ObjectKey key) {
        return resources(key).flatMap(resources -> find(resources, key));
    }

    /** Reads an object again, in the same version. */
    public Optional<CapiObject> latest(CapiObject object) {
        return find(resources(object), ObjectKey.of(object));
    }

    private static Optional<CapiObject> find(Resources<Unstructured> resources, ObjectKey key) {
        return resources.find(key.name()).map(CapiObject::of);
    }

    /** Returns the handle for a key in the version that the server prefers, unless the kind has gone. */
    public Optional<Resources<Unstructured>> resources(ObjectKey key) {
        return Kind.named(key.kind())
                .filter(key::is)
                .map(kind -> kind.apiVersion(site.layout()))
                .or(() -> key.group().isEmpty() ? Optional.of("v1") : Optional.empty())
                .map(Stream::of)
                .orElseGet(() -> site.api().discovery().versions(key.group()).stream()
                        .map(version -> key.group() + "/" + version))
                .flatMap(apiVersion -> findType(apiVersion, key.kind()).stream())
                .findFirst()
                .map(type -> resources(type, key.namespace()));
    }

    public Resources<Unstructured> resources(CapiObject object) {
        return resources(object.apiVersion(), ObjectKey.of(object));
    }

    private Resources<Unstructured> resources(String apiVersion, ObjectKey key) {
        return resources(
                findType(apiVersion, key.kind())
                        .orElseThrow(() -> new NotFoundException("The server has no kind " + key.kind() + " of "
                                + apiVersion + ": install its CRD first")),
                key.namespace());
    }

    private Resources<Unstructured> resources(ResourceType<Unstructured> type, String namespace) {
        return site.api().resources(type).inNamespace(namespace.isEmpty() ? site.namespace() : namespace);
    }

    /** Finds a type, and asks the server only about kinds that the SDK does not know. */
    private Optional<ResourceType<Unstructured>> findType(String apiVersion, String kind) {
        return Stream.of(ResourceTypes.NAMESPACE, ResourceTypes.SECRET, ResourceTypes.CONFIG_MAP)
                .filter(type ->
                        type.apiVersion().equals(apiVersion) && type.kind().equals(kind))
                .findFirst()
                .or(() -> Kinds.find(apiVersion, kind).map(ResourceType::unstructured))
                .or(() -> site.api().discovery().findType(apiVersion, kind));
    }
}
