package dev.microvm.sdk.model.blueprint;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmHost;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmView;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the typed fields of a blueprint from a cluster's objects, renders it, and patches whatever then differs. */
final class Importer {
    /** A control plane or a pool, with its name in the blueprint and the objects that it refers to. */
    private record Group(String name, CapiObject owner, CapiObject template, CapiObject kubeadm) {
        MachineProfile profile() {
            return ProviderSpecs.profile(new MicrovmView(template).spec());
        }
    }

    private final ImportedObjects objects;
    private final CapiObject cluster;
    private final ImportHints hints;
    private final List<String> warnings = new ArrayList<>();

    /** The stored counterpart of each rendered object, keyed by the kind and name that a patch would use. */
    private final Map<List<String>, CapiObject> counterparts = new HashMap<>();

    Importer(Manifests manifests) {
        objects = new ImportedObjects(manifests);
        cluster = objects.cluster();
        hints = ImportHints.on(cluster);
    }

    BlueprintImport run() {
        if (cluster.has(ClusterField.TOPOLOGY)) {
            String why = "its ClusterClass makes the other objects, and a blueprint cannot take its place";
            throw new InvalidException(
                    "Cannot import the Cluster " + cluster.name() + ": " + why,
                    List.of(Violation.of("spec.topology", "topology", why)));
        }
        CapiObject infrastructure = objects.require(cluster, ClusterField.INFRASTRUCTURE_REF, Kind.MICROVM_CLUSTER);
        CapiObject owner = objects.require(cluster, ClusterField.CONTROL_PLANE_REF, Kind.CONTROL_PLANE);
        Group controlPlane = new Group(
                Renderer.CONTROL_PLANE,
                owner,
                objects.require(owner, MachineField.INFRASTRUCTURE_REF, Kind.MICROVM_TEMPLATE),
                owner);
        pair(cluster, cluster.name());
        pair(infrastructure, cluster.name());

        ClusterBlueprint plain = basics(infrastructure, controlPlane);
        Optional<ClusterBlueprint> withKubeVip =
                KubeVip.read(owner, plain).filter(unused -> !owner.hasAnnotation(Keys.EXTERNAL_LOAD_BALANCER));
        if (withKubeVip.isEmpty() && !owner.hasAnnotation(Keys.EXTERNAL_LOAD_BALANCER)) {
            warnings.add(
                    "The control plane serves its endpoint in its own way, so externalLoadBalancer is set to keep the SDK's kube-vip out");
        }
        ClusterBlueprint typed = withGroups(
                        withKubeVip.orElseGet(() -> plain.withExternalLoadBalancer(true)), controlPlane, pools())
                .withAddons(addons());
        ClusterBlueprint blueprint = withPatches(typed).withExtraObjects(extraObjects(infrastructure));
        return BlueprintImport.builder().blueprint(blueprint).warnings(warnings).build();
    }

    private void pair(CapiObject stored, String name) {
        objects.take(stored);
        counterparts.put(List.of(stored.kind(), name), stored);
    }

    private String nameOf(String part) {
        return cluster.name() + "-" + part;
    }

    private ClusterBlueprint basics(CapiObject infrastructure, Group controlPlane) {
        MicrovmClusterView view = new MicrovmClusterView(infrastructure);
        Endpoint endpoint = (cluster.hasEndpoint() ? cluster : infrastructure).endpoint();
        Map<String, String> labels = new LinkedHashMap<>(cluster.labels().stringMap());
        labels.remove(Keys.CLUSTER_NAME);
        Stream.of(infrastructure, controlPlane.owner())
                .forEach(other -> labels.entrySet().retainAll(other.labels().entrySet()));
        List<String> pods = cluster.strings(ClusterField.POD_CIDRS);
        List<String> services = cluster.strings(ClusterField.SERVICE_CIDRS);
        return ClusterBlueprint.builder()
                .name(cluster.name())
                .namespace(NodeReader.text(cluster.namespace()))
                .labels(labels)
                .kubernetesVersion(controlPlane.owner().version())
                .controlPlaneEndpoint(endpoint.port() == Renderer.DEFAULT_PORT ? endpoint.host() : endpoint.toString())
                .hosts(hosts(infrastructure))
                .tokenSecret(NodeReader.text(view.tokenSecret()))
                .tlsSecret(NodeReader.text(view.tlsSecret()))
                .proxy(view.proxy())
                .sshKeys(view.spec().sshPublicKeys())
                .podCidrs(pods.equals(Renderer.POD_CIDRS) ? List.of() : pods)
                .serviceCidrs(services.equals(Renderer.SERVICE_CIDRS) ? List.of() : services)
                .machine(controlPlane.profile())
                .controlPlaneReplicas(controlPlane.owner().desiredReplicas())
                .build();
    }

    private List<Host> hosts(CapiObject infrastructure) {
        Tree capacities = new HostNotes(infrastructure).read(HostNotes.CAPACITY);
        List<Host> hosts = new ArrayList<>();
        for (Tree entry : infrastructure.trees(ProviderField.HOSTS)) {
            MicrovmHost stored = MicrovmHost.fromTree(entry);
            String endpoint = stored.endpoint().orElse("");
            Host.Builder host = Host.builder()
                    .endpoint(endpoint)
                    .controlPlaneAllowed(stored.controlplaneAllowed().orElse(true));
            capacities.integer(endpoint, "vcpu").ifPresent(vcpu -> host.vcpu((int) vcpu));
            capacities.integer(endpoint, "memoryMb").ifPresent(memory -> host.memoryMb((int) memory));
            hosts.add(host.build());
            stored.name()
                    .ifPresent(name -> warnings.add("The name \"" + name + "\" of the host " + endpoint
                            + " is left out. Nothing refers to it"));
        }
        return hosts;
    }

    /** Returns the pools that a blueprint can describe. The others become extra objects. */
    private List<Group> pools() {
        Set<String> names = new HashSet<>(Set.of(Renderer.CONTROL_PLANE));
        List<Group> pools = new ArrayList<>();
        for (CapiObject pool : objects.all(Kind.DEPLOYMENT)) {
            String name = pool.name().startsWith(nameOf(""))
                    ? pool.name().substring(nameOf("").length())
                    : pool.name();
            Optional<CapiObject> template =
                    objects.follow(pool.tree(MachineField.INFRASTRUCTURE_REF), Kind.MICROVM_TEMPLATE);
            Optional<CapiObject> config = objects.follow(pool.tree(MachineField.BOOTSTRAP_REF), Kind.CONFIG_TEMPLATE);
            if (pool.clusterName().equals(cluster.name())
                    && template.isPresent()
                    && config.isPresent()
                    && Names.dnsLabel(name).isEmpty()
                    && names.add(name)) {
                pools.add(new Group(name, pool, template.get(), config.get()));
            } else {
                warnings.add(
                        "The MachineDeployment " + pool.name()
                                + " is an extra object, since a pool needs a name of its own, a MicrovmMachineTemplate and a KubeadmConfigTemplate");
            }
        }
        return pools;
    }

    private ClusterBlueprint withGroups(ClusterBlueprint blueprint, Group controlPlane, List<Group> pools) {
        Map<String, NodeSettings> nodes = new HashMap<>();
        for (Group group :
                Stream.concat(Stream.of(controlPlane), pools.stream()).toList()) {
            Stream.of(group.owner(), group.template(), group.kubeadm())
                    .forEach(stored -> pair(stored, nameOf(group.name())));
            nodes.put(
                    group.name(),
                    new NodeReader(group.kubeadm(), group.equals(controlPlane) && !blueprint.externalLoadBalancer())
                            .node(group.owner()));
        }
        // Someone may have edited the objects since the hints were written.
        NodeSettings shared = nodes.values().stream()
                        .allMatch(
                                node -> NodeReader.subtract(node, hints.node()).isPresent())
                ? hints.node()
                : NodeSettings.empty();
        Function<Group, NodeSettings> own =
                group -> NodeReader.subtract(requireNonNull(nodes.get(group.name())), shared)
                        .orElseThrow();
        return blueprint.toBuilder()
                .node(shared)
                .controlPlane(new NodeReader(controlPlane.owner(), false)
                        .components()
                        .withNode(own.apply(controlPlane))
                        .withHealthCheck(healthCheck(controlPlane)))
                .workerPools(pools.stream()
                        .map(pool -> pool(pool, blueprint).withNode(own.apply(pool)))
                        .toList())
                .build();
    }

    private WorkerPool pool(Group pool, ClusterBlueprint blueprint) {
        CapiObject owner = pool.owner();
        Optional<Autoscaling> bounds = number(owner.annotation(Keys.AUTOSCALER_MIN))
                .flatMap(min -> number(owner.annotation(Keys.AUTOSCALER_MAX)).map(max -> Autoscaling.of(min, max)))
                .filter(found -> SettingsRules.pass(rules -> rules.autoscaling("", owner.desiredReplicas(), found)));
        return WorkerPool.builder()
                .name(pool.name())
                .replicas(owner.desiredReplicas())
                .machine(Optional.of(pool.profile()).filter(profile -> !profile.equals(blueprint.machine())))
                .host(blueprint.hosts().stream()
                        .map(Host::endpoint)
                        .filter(owner.failureDomain()::equals)
                        .findFirst())
                .autoscaling(bounds)
                .healthCheck(healthCheck(pool))
                .build();
    }

    private static Optional<Integer> number(String text) {
        return Optional.of(text).filter(digits -> digits.matches("\\d{1,9}")).map(Integer::valueOf);
    }

    /** Imports the MachineHealthCheck that is named as a blueprint would name it. Others become extra objects. */
    private Optional<HealthCheck> healthCheck(Group group) {
        return objects.find(Kind.HEALTH_CHECK, nameOf(group.name())).map(stored -> {
            pair(stored, stored.name());
            Layout layout = stored.layout();
            HealthCheck.Builder check = HealthCheck.builder();
            layout.timeout(stored.field(HealthCheckField.STARTUP_TIMEOUT)).ifPresent(check::nodeStartupTimeout);
            stored.field(HealthCheckField.NODE_CONDITIONS).items().stream()
                    .findFirst()
                    .flatMap(condition -> layout.timeout(HealthCheckField.CONDITION_TIMEOUT.inItem(condition, layout)))
                    .ifPresent(check::unhealthyTimeout);
            number(stored.string(HealthCheckField.MAX_UNHEALTHY).replace("%", ""))
                    .ifPresent(check::maxUnhealthyPercent);
            return SettingsRules.pass(rules -> rules.healthCheck("", check.build()))
                    ? check.build()
                    : HealthCheck.empty();
        });
    }

    /** Imports the add-ons, if the ClusterResourceSet and all of its sources have the form that a blueprint renders. */
    private List<Addon> addons() {
        Optional<CapiObject> set = objects.find(Kind.RESOURCE_SET, nameOf("addons"));
        List<Tree> references =
                set.map(found -> found.trees(ResourceSetField.RESOURCES)).orElse(List.of());
        Map<Addon, CapiObject> addons = new LinkedHashMap<>();
        for (Tree reference : references) {
            String name = reference.string("name").replaceFirst("^" + Pattern.quote(nameOf("addon-")), "");
            Kind.named(reference.string("kind"))
                    .flatMap(kind -> objects.find(kind, nameOf("addon-" + name)))
                    .ifPresent(source -> {
                        String yaml = source.is(Kind.SECRET)
                                ? SecretData.read(source.tree(), name + ".yaml").orElse("")
                                : source.tree().string("data", name + ".yaml");
                        if (Names.dnsLabel(name).isEmpty() && isKeptIn(source, yaml)) {
                            addons.put(Addon.builder().name(name).yaml(yaml).build(), source);
                        }
                    });
        }
        if (addons.isEmpty() || addons.size() < references.size()) {
            return List.of();
        }
        Stream.concat(set.stream(), addons.values().stream()).forEach(stored -> pair(stored, stored.name()));
        return List.copyOf(addons.keySet());
    }

    private static boolean isKeptIn(CapiObject source, String yaml) {
        try {
            Manifests manifests = Manifests.parse(yaml);
            return source.tree().tree("data").size() == 1
                    && !manifests.resources().isEmpty()
                    && manifests.all(ResourceTypes.SECRET).isEmpty() != source.is(Kind.SECRET);
        } catch (InvalidException e) {
            return false;
        }
    }

    /**
     * Adds a patch for each object that renders differently. Renames are applied first, since a pool's labels depend on
     * its name.
     */
    private ClusterBlueprint withPatches(ClusterBlueprint typed) {
        ClusterApiVersion version = cluster.layout().version();
        Map<List<String>, String> renderedNames = new HashMap<>();
        List<ObjectPatch> renames = new ArrayList<>();
        counterparts.forEach((key, stored) -> {
            if (!stored.kind().endsWith("Template") && !stored.name().equals(key.get(1))) {
                renames.add(ObjectPatch.of(
                        stored.kind(), key.get(1), Tree.EMPTY.withAt(stored.name(), "metadata", "name")));
                renderedNames.put(List.of(stored.kind(), stored.name()), key.get(1));
            }
        });
        List<ObjectPatch> patches = new ArrayList<>();
        for (Resource resource : typed.withPatches(renames).render(version).resources()) {
            String name = resource.kind().endsWith("Template")
                    ? resource.name().substring(0, resource.name().lastIndexOf('-'))
                    : renderedNames.getOrDefault(List.of(resource.kind(), resource.name()), resource.name());
            CapiObject stored = requireNonNull(counterparts.get(List.of(resource.kind(), name)));
            Tree changes = stored.is(Kind.SECRET) ? Tree.EMPTY : ImportPatches.between(CapiObject.of(resource), stored);
            if (renderedNames.containsKey(List.of(resource.kind(), resource.name()))) {
                changes = changes.withAt(stored.name(), "metadata", "name");
            }
            if (!changes.isEmpty()) {
                ObjectPatch patch = ObjectPatch.of(stored.kind(), name, changes);
                boolean hasTwin = hints.patches().stream()
                        .anyMatch(other -> other.kind().equals(stored.kind())
                                && other.name().equals(name));
                patches.add(hasTwin ? patch.withClusterApi(version) : patch);
            }
        }
        hints.patches().stream().filter(patch -> !patch.isFor(version)).forEach(patches::add);
        return typed.withPatches(patches);
    }

    private Optional<String> extraObjects(CapiObject infrastructure) {
        MicrovmClusterView view = new MicrovmClusterView(infrastructure);
        Stream<String> ofFiles = counterparts.values().stream()
                .flatMap(stored -> stored.kubeadmSecrets().stream())
                .map(source -> source.string("name"));
        Stream.concat(Stream.of(view.tokenSecret(), view.tlsSecret()), ofFiles)
                .distinct()
                .sorted()
                .flatMap(name -> objects.find(Kind.SECRET, name).stream())
                .forEach(secret -> {
                    objects.take(secret);
                    warnings.add("The Secret " + secret.name()
                            + " is only named, and must exist when the blueprint is applied");
                });
        // A template that a pool among the extra objects shares with a typed group is needed under its stored name.
        List<CapiObject> left = objects.left();
        Stream<CapiObject> templates = left.stream()
                .filter(object -> object.is(Kind.DEPLOYMENT))
                .flatMap(pool -> Stream.concat(
                        objects.find(Kind.MICROVM_TEMPLATE, pool.infrastructureName()).stream(),
                        objects.find(Kind.CONFIG_TEMPLATE, pool.bootstrapName()).stream()));
        List<Tree> extra = Stream.concat(left.stream(), templates)
                .distinct()
                .map(object -> object.namespace().equals(cluster.namespace())
                        ? object.tree().without("metadata", "namespace")
                        : object.tree())
                .toList();
        return extra.isEmpty() ? Optional.empty() : Optional.of(Yaml.writeAll(extra));
    }
}
