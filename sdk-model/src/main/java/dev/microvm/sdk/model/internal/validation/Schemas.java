package dev.microvm.sdk.model.internal.validation;

import static java.util.Objects.requireNonNullElse;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinSchemas;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows which kinds an API server would serve, and their schemas. A schema is compiled when it is first needed. */
public final class Schemas {
    /** Kinds of the known groups that do exist, although no schema for them is bundled. */
    private static final Map<String, List<String>> UNMODELLED = Map.of(
            Key.CORE,
            List.of(("Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume"
                            + " PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret"
                            + " Service ServiceAccount")
                    .split(" ", -1)),
            Key.CLUSTER_API,
            List.of("ClusterClass", "MachinePool", "MachineDrainRule"),
            Kind.CONTROL_PLANE.group(),
            List.of("KubeadmControlPlaneTemplate"),
            Kind.RESOURCE_SET.group(),
            List.of("ClusterResourceSetBinding"));

    /**
     * One version of one kind.
     *
     * @param ownsStatus whether the server ignores a status that is sent with the object
     */
    record Served(KindSchema schema, boolean namespaced, boolean ownsStatus, boolean bundled) {}

    private final ProviderRelease release;
    private final List<Tree> supplied;
    private final Map<String, Map<String, Tree>> suppliedByGroup = new HashMap<>();
    private final boolean webhooks;
    private final Map<String, Served> compiled = new ConcurrentHashMap<>();
    private final Map<String, Map<String, List<String>>> versionsByGroup = new ConcurrentHashMap<>();

    /** Takes CRDs that replace the bundled ones of their kinds. Of two for one kind, the later wins. */
    public Schemas(ProviderRelease release, List<Tree> supplied) {
        this(release, supplied, true);
    }

    private Schemas(ProviderRelease release, List<Tree> supplied, boolean webhooks) {
        this.release = release;
        this.webhooks = webhooks;
        this.supplied = List.copyOf(supplied);
        supplied.forEach(crd -> suppliedByGroup
                .computeIfAbsent(group(crd), group -> new HashMap<>())
                .put(kind(crd), crd));
    }

    public static List<Tree> crdsIn(Stream<Resource> resources) {
        return resources
                .filter(ResourceTypes.CUSTOM_RESOURCE_DEFINITION::matches)
                .map(crd -> Tree.from(crd.toTree()))
                .toList();
    }

    /** Returns the versions in which Clusters are served, oldest first, and never none. */
    public List<ClusterApiVersion> clusterApiVersions() {
        List<String> served = versionsByKind(Kind.CLUSTER.group()).getOrDefault(Kind.CLUSTER.kind(), List.of());
        List<ClusterApiVersion> known = ClusterApiVersion.known().stream()
                .filter(version -> served.contains(version.value()))
                .toList();
        return known.isEmpty() ? List.of(ClusterApiVersion.V1BETA1) : known;
    }

    /** Returns the same kinds as a server without webhooks has them, so that the two can be compared. */
    public Schemas withoutWebhooks() {
        return new Schemas(release, supplied, false);
    }

    boolean hasWebhooks() {
        return webhooks;
    }

    ProviderRelease release() {
        return release;
    }

    Schemas and(List<Tree> crds) {
        return crds.isEmpty()
                ? this
                : new Schemas(
                        release, Stream.concat(supplied.stream(), crds.stream()).toList(), webhooks);
    }

    Optional<Served> find(String apiVersion, String kind) {
        return Optional.ofNullable(compiled.computeIfAbsent(apiVersion + " " + kind, key -> compile(apiVersion, kind)));
    }

    /** Returns the versions in which a group serves each of its kinds. It is empty for a group that is not known. */
    Map<String, List<String>> versionsByKind(String group) {
        return requireNonNullElse(versionsByGroup.computeIfAbsent(group, this::findVersions), Map.of());
    }

    private @Nullable Map<String, List<String>> findVersions(String group) {
        Map<String, List<String>> versions = new TreeMap<>();
        Map<String, Tree> own = suppliedByGroup.getOrDefault(group, Map.of());
        Stream<Tree> crds =
                Stream.concat(own.values().stream(), bundled(group).filter(crd -> !own.containsKey(kind(crd))));
        for (Tree crd : crds.toList()) {
            versions.computeIfAbsent(kind(crd), kind -> new ArrayList<>())
                    .addAll(servedVersions(crd)
                            .map(version -> version.string("name"))
                            .toList());
        }
        List<String> usual = group.isEmpty() ? List.of("v1") : List.of("v1beta1", "v1beta2");
        UNMODELLED.getOrDefault(group, List.of()).forEach(kind -> versions.putIfAbsent(kind, usual));
        return versions.isEmpty() ? null : versions;
    }

    private @Nullable Served compile(String apiVersion, String kind) {
        Optional<KindSchema> builtin = BuiltinSchemas.find(apiVersion, kind);
        if (builtin.isPresent()) {
            boolean namespace = kind.equals("Namespace");
            return new Served(builtin.get(), !namespace, namespace, false);
        }
        String name = ApiVersions.version(apiVersion);
        String group = ApiVersions.group(apiVersion);
        Tree own = suppliedByGroup.getOrDefault(group, Map.of()).get(kind);
        for (Tree crd : own == null ? bundled(group).toList() : List.of(own)) {
            Optional<Tree> version = servedVersions(crd)
                    .filter(served -> served.string("name").equals(name))
                    .findFirst();
            if (kind(crd).equals(kind) && version.isPresent()) {
                return new Served(
                        CustomSchema.of(crd, name).orElseThrow(),
                        crd.string("spec", "scope").equals("Namespaced"),
                        version.get().at("subresources", "status") != null,
                        own == null);
            }
        }
        return null;
    }

    private Stream<Tree> bundled(String group) {
        if (group.equals(Key.INFRASTRUCTURE)) {
            return BundledCrds.provider(release).stream();
        }
        return group.endsWith(Key.CLUSTER_API)
                ? ClusterApiVersion.known().stream()
                        .flatMap(version -> BundledCrds.clusterApi(version).stream())
                        .filter(crd -> group(crd).equals(group))
                : Stream.empty();
    }

    private static Stream<Tree> servedVersions(Tree crd) {
        return crd.trees("spec", "versions").stream().filter(version -> version.isTrue("served"));
    }

    private static String group(Tree crd) {
        return crd.string("spec", "group");
    }

    private static String kind(Tree crd) {
        return crd.string("spec", "names", "kind");
    }
}
