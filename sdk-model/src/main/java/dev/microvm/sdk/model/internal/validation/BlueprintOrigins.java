package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.NodeFile;
import dev.microvm.sdk.model.blueprint.NodeSettings;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Maps a field of a rendered object back to the field of the blueprint that it came from. */
final class BlueprintOrigins {
    /**
     * A rendered field and its source. In the source, {@code GROUP} stands for the control plane's or the pool's part of
     * the blueprint, and {@code MACHINE} for its profile.
     *
     * @param keepsRest whether the paths below the two fields are the same
     */
    private record Source(Kind kind, ApiField field, String below, String origin, boolean keepsRest) {}

    private static final List<Source> SOURCES = List.of(
            whole(Kind.MICROVM_CLUSTER, ClusterField.ENDPOINT, "controlPlaneEndpoint"),
            whole(Kind.MICROVM_CLUSTER, ProviderField.TOKEN_SECRET, "tokenSecret"),
            whole(Kind.MICROVM_CLUSTER, ProviderField.TLS_SECRET, "tlsSecret"),
            whole(Kind.MICROVM_CLUSTER, ProviderField.PROXY, "proxy"),
            alike(Kind.MICROVM_CLUSTER, ProviderField.HOSTS, "hosts"),
            alike(Kind.MICROVM_CLUSTER, ProviderField.SSH_KEYS, "sshKeys"),
            alike(Kind.CLUSTER, ClusterField.POD_CIDRS, "podCidrs"),
            alike(Kind.CLUSTER, ClusterField.SERVICE_CIDRS, "serviceCidrs"),
            whole(Kind.CONTROL_PLANE, MachineField.VERSION, "kubernetesVersion"),
            whole(Kind.CONTROL_PLANE, GroupField.REPLICAS, "controlPlaneReplicas"),
            alike(Kind.CONTROL_PLANE, KubeadmField.CERT_SANS, "GROUP.certSans"),
            whole(Kind.CONTROL_PLANE, KubeadmField.IMAGE_REPOSITORY, "GROUP.imageRepository"),
            whole(Kind.CONTROL_PLANE, KubeadmField.ETCD_ARGUMENTS, "GROUP.etcdArgs"),
            whole(Kind.DEPLOYMENT, MachineField.VERSION, "kubernetesVersion"),
            whole(Kind.DEPLOYMENT, GroupField.REPLICAS, "GROUP.replicas"),
            whole(Kind.DEPLOYMENT, MachineField.FAILURE_DOMAIN, "GROUP.host"),
            whole(Kind.DEPLOYMENT, GroupField.SELECTOR, "GROUP.name"),
            whole(Kind.DEPLOYMENT, GroupField.TEMPLATE_LABELS, "GROUP.name"),
            whole(Kind.RESOURCE_SET, ResourceSetField.RESOURCES, "addons"),
            ofMachine(".kernel.image", ".kernelImage"),
            ofMachine(".kernel.filename", ".kernelFile"),
            ofMachine(".rootVolume", ".rootImage"),
            alike(Kind.MICROVM_TEMPLATE, ProviderField.MACHINE_SPEC, "MACHINE"));

    private static final Pattern LIST_ITEM = Pattern.compile("\\[(\\d{1,9})].*");

    private final ClusterBlueprint blueprint;
    private final ClusterApiVersion version;
    private final Map<String, Integer> pools = new HashMap<>();
    private final Set<String> extraObjects;

    BlueprintOrigins(ClusterBlueprint blueprint, ClusterApiVersion version) {
        this.blueprint = blueprint;
        this.version = version;
        for (int i = 0; i < blueprint.workerPools().size(); i++) {
            pools.put(blueprint.name() + "-" + blueprint.workerPools().get(i).name(), i);
        }
        extraObjects = blueprint.extraObjects().stream()
                .flatMap(yaml -> Manifests.parse(yaml).resources().stream())
                .map(object -> object.kind() + " " + object.name())
                .collect(Collectors.toSet());
    }

    private static Source whole(Kind kind, ApiField field, String origin) {
        return new Source(kind, field, "", origin, false);
    }

    private static Source alike(Kind kind, ApiField field, String origin) {
        return new Source(kind, field, "", origin, true);
    }

    private static Source ofMachine(String below, String origin) {
        return new Source(Kind.MICROVM_TEMPLATE, ProviderField.MACHINE_SPEC, below, "MACHINE" + origin, false);
    }

    boolean isExtra(Resource rendered) {
        return extraObjects.contains(rendered.kind() + " " + rendered.name());
    }

    /** Returns the path of the blueprint field that produced a rendered field, or empty if no single field did. */
    Optional<String> of(Resource rendered, String field) {
        if (isExtra(rendered)) {
            return Optional.empty();
        }
        CapiObject object = CapiObject.of(rendered);
        String name = rendered.kind().endsWith("Template")
                ? rendered.name().substring(0, rendered.name().lastIndexOf('-'))
                : rendered.name();
        Optional<Integer> index = Optional.ofNullable(pools.get(name));
        Optional<WorkerPool> pool = index.map(blueprint.workerPools()::get);
        String group = index.map(i -> "workerPools[" + i + "]").orElse("controlPlane");
        NodeSettings own =
                pool.map(WorkerPool::node).orElse(blueprint.controlPlane().node());
        return inPatch(rendered.kind(), name, field)
                .or(() -> inMetadata(object, field))
                .or(() -> inSources(object, field))
                .or(() -> object.is(Kind.CONTROL_PLANE) || object.is(Kind.CONFIG_TEMPLATE)
                        ? inKubeadmSpec(object, field, own)
                        : Optional.empty())
                .or(() -> Optional.of("GROUP.healthCheck").filter(unused -> object.is(Kind.HEALTH_CHECK)))
                .map(origin -> origin.replaceFirst(
                                "^MACHINE", pool.flatMap(WorkerPool::machine).isPresent() ? "GROUP.machine" : "machine")
                        .replaceFirst("^GROUP", group));
    }

    /** Finds the last patch that sets or removes the field, or a list or a value above it. */
    private Optional<String> inPatch(String kind, String name, String field) {
        for (int i = blueprint.patches().size() - 1; i >= 0; i--) {
            ObjectPatch patch = blueprint.patches().get(i);
            if (patch.kind().equals(kind)
                    && patch.name().equals(name)
                    && patch.clusterApi().orElse(version).equals(version)
                    && touches(Tree.from(patch.changes()), field)) {
                return Optional.of("patches[" + i + "].changes." + field);
            }
        }
        return Optional.empty();
    }

    private static boolean touches(Tree changes, String field) {
        return changes.keySet().stream()
                .anyMatch(key -> below(key, field)
                        .filter(rest -> !rest.startsWith(".")
                                || !(changes.get(key) instanceof Tree child)
                                || touches(child, rest.substring(1)))
                        .isPresent());
    }

    /** Returns the rest of a path after a prefix, if the path equals the prefix or lies below it. */
    private static Optional<String> below(String prefix, String field) {
        return Optional.of(field)
                .filter(path -> path.startsWith(prefix))
                .map(path -> path.substring(prefix.length()))
                .filter(rest -> rest.isEmpty() || rest.startsWith(".") || rest.startsWith("["));
    }

    private Optional<String> inMetadata(CapiObject object, String field) {
        if (field.equals("metadata.name")) {
            return Optional.of(
                    pools.containsKey(object.name()) && !blueprint.name().contains(".") ? "GROUP.name" : "name");
        }
        return below("metadata.labels", field)
                .filter(unused -> !blueprint.labels().isEmpty())
                .map(rest -> "labels" + rest);
    }

    private static Optional<String> inSources(CapiObject object, String field) {
        return SOURCES.stream()
                .filter(source -> object.is(source.kind()))
                .flatMap(source -> below(object.field(source.field()).path() + source.below(), field)
                        .map(rest -> source.origin() + (source.keepsRest() ? rest : ""))
                        .stream())
                .findFirst();
    }

    private Optional<String> inKubeadmSpec(CapiObject object, String field, NodeSettings own) {
        Map<ApiField, String> origins = new LinkedHashMap<>();
        BiFunction<String, Function<NodeSettings, ?>, String> level = (key, part) ->
                (part.apply(own).equals(part.apply(NodeSettings.empty())) ? "node." : "GROUP.node.") + key;
        for (KubeadmField.Step step : KubeadmField.Step.values()) {
            origins.put(step.kubeletArguments(), level.apply("kubeletArgs", NodeSettings::kubeletArgs));
            origins.put(step.taints(), level.apply("taints", NodeSettings::taints));
        }
        for (KubeadmField.Component component : KubeadmField.Component.values()) {
            origins.put(component.arguments(), "GROUP." + component.key() + "Args");
            origins.put(component.mounts(), "GROUP.mounts");
        }
        origins.put(KubeadmField.FILES, level.apply("files", NodeSettings::files));
        origins.put(KubeadmField.PRE_COMMANDS, level.apply("preCommands", NodeSettings::preCommands));
        origins.put(KubeadmField.POST_COMMANDS, level.apply("postCommands", NodeSettings::postCommands));
        origins.put(KubeadmField.NTP_SERVERS, level.apply("ntpServers", NodeSettings::ntpServers));
        return inFiles(object, field, own)
                .or(() -> origins.keySet().stream()
                        .filter(rendered -> below(object.field(rendered).path().toString(), field)
                                .isPresent())
                        .findFirst()
                        .map(origins::get));
    }

    private Optional<String> inFiles(CapiObject object, String field, NodeSettings own) {
        List<Tree> files = object.trees(KubeadmField.FILES);
        return below(object.field(KubeadmField.FILES).path().toString(), field)
                .map(LIST_ITEM::matcher)
                .filter(Matcher::matches)
                .map(item -> Integer.valueOf(item.group(1)))
                .filter(i -> i < files.size())
                .map(i -> Jinja.unquote(files.get(i).string("path")))
                .flatMap(path -> fileAt("GROUP.node", own, path).or(() -> fileAt("node", blueprint.node(), path)));
    }

    private static Optional<String> fileAt(String field, NodeSettings node, String path) {
        int index = node.files().stream().map(NodeFile::path).toList().indexOf(path);
        return index < 0 ? Optional.empty() : Optional.of(field + ".files[" + index + "]");
    }
}
