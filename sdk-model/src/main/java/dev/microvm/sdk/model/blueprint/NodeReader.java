package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeLabels;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Reads typed settings from a kubeadm spec. A list is imported only if rendering the settings reproduces it exactly.
 * Otherwise the whole list is left to a patch.
 *
 * @param holder a control plane or a KubeadmConfigTemplate
 */
record NodeReader(CapiObject holder, boolean hasKubeVip) {
    NodeSettings node(CapiObject group) {
        Map<String, String> machineLabels =
                new TreeMap<>(group.tree(GroupField.TEMPLATE_LABELS).stringMap());
        machineLabels.keySet().removeIf(key -> !NodeLabels.comesFromMachine(key));
        NodeSettings files = files();
        return Stream.of(
                        NodeSettings.empty().withLabels(machineLabels),
                        arguments(),
                        taints(),
                        files,
                        preCommands(files),
                        postCommands(),
                        ntp())
                .filter(NodeReader::isValid)
                .reduce(NodeSettings.empty(), Nodes::sum);
    }

    private static boolean isValid(NodeSettings node) {
        return SettingsRules.pass(rules -> rules.node("", node));
    }

    private NodeSettings arguments() {
        Map<String, String> arguments = unquoted(Step.JOIN.kubeletArguments());
        arguments.remove(Nodes.PROVIDER_ID);
        Map<String, String> labels = new TreeMap<>();
        for (String label :
                Objects.toString(arguments.remove(Nodes.NODE_LABELS), "").split(",", -1)) {
            String[] parts = label.split("=", 2);
            if (parts.length == 2) {
                labels.put(parts[0], parts[1]);
            }
        }
        return keepIfReproducible(
                NodeSettings.builder().labels(labels).kubeletArgs(arguments).build(), Step::kubeletArguments);
    }

    private NodeSettings taints() {
        return keepIfReproducible(
                NodeSettings.empty()
                        .withTaints(holder.trees(Step.JOIN.taints()).stream()
                                .map(taint -> NodeTaint.of(
                                        taint.string("key"), taint.string("value"), taint.string("effect")))
                                .filter(taint -> !taint.equals(Nodes.CONTROL_PLANE_TAINT))
                                .toList()),
                Step::taints);
    }

    private NodeSettings keepIfReproducible(NodeSettings node, Function<Step, ApiField> field) {
        CapiObject rendered = Nodes.withRegistration(holder, node);
        return Stream.of(Step.values())
                        .map(field)
                        .allMatch(each -> Objects.equals(
                                rendered.field(each).value(), holder.field(each).value()))
                ? node
                : NodeSettings.empty();
    }

    private NodeSettings files() {
        List<Tree> stored = holder.trees(KubeadmField.FILES).stream()
                .skip(hasKubeVip ? 2 : 0)
                .toList();
        List<NodeFile> files = new ArrayList<>(stored.stream().map(this::file).toList());
        if (!files.stream().map(Nodes::render).toList().equals(stored)) {
            return NodeSettings.empty();
        }
        NavigableMap<String, String> mirrors = new TreeMap<>();
        while (!files.isEmpty() && holder.strings(KubeadmField.PRE_COMMANDS).contains(RegistryMirrors.ENABLE)) {
            Optional<Map.Entry<String, String>> mirror = RegistryMirrors.in(files.get(0));
            if (mirror.isEmpty() || mirrors.ceilingKey(mirror.get().getKey()) != null) {
                break;
            }
            mirrors.put(mirror.get().getKey(), mirror.get().getValue());
            files.remove(0);
        }
        return NodeSettings.builder().files(files).registryMirrors(mirrors).build();
    }

    private NodeFile file(Tree stored) {
        Tree source = stored.tree(KubeadmField.FILE_SECRET.path(holder.layout()));
        boolean encoded = stored.string("encoding").equals("base64");
        String path = Jinja.unquote(stored.string("path"));
        NodeFile file = source.isEmpty()
                ? NodeFile.of(
                        path,
                        encoded
                                ? SecretData.read(Tree.of("data", stored), "content")
                                        .orElse("")
                                : stored.string("content"))
                : NodeFile.ofSecret(path, source.string("name"), source.string("key"))
                        .withBase64(encoded);
        return file.withOwner(text(stored.string("owner")))
                .withPermissions(text(stored.string("permissions"))
                        .filter(mode -> source.isEmpty() || !mode.equals(Nodes.SECRET_MODE)));
    }

    private NodeSettings preCommands(NodeSettings files) {
        List<String> commands = new ArrayList<>(holder.strings(KubeadmField.PRE_COMMANDS));
        if (hasKubeVip) {
            commands.remove(SuperAdminSwitch.ON);
        }
        if (!files.registryMirrors().isEmpty()) {
            commands.remove(RegistryMirrors.ENABLE);
        }
        return NodeSettings.empty().withPreCommands(literal(commands));
    }

    private NodeSettings postCommands() {
        List<String> commands = new ArrayList<>(holder.strings(KubeadmField.POST_COMMANDS));
        if (hasKubeVip) {
            commands.remove(SuperAdminSwitch.OFF);
        }
        return NodeSettings.empty().withPostCommands(literal(commands));
    }

    private static List<String> literal(List<String> stored) {
        List<String> commands = stored.stream().map(Jinja::unquote).toList();
        return Nodes.quoted(commands).equals(stored) ? commands : List.of();
    }

    private NodeSettings ntp() {
        return NodeSettings.empty()
                .withNtpServers(
                        holder.isTrue(KubeadmField.NTP_ENABLED) ? holder.strings(KubeadmField.NTP_SERVERS) : List.of());
    }

    /** Returns the settings of a control plane, without those of its nodes and its health check. */
    ControlPlaneSettings components() {
        List<UnaryOperator<ControlPlaneSettings>> parts = List.of(
                settings -> settings.withCertSans(holder.strings(KubeadmField.CERT_SANS)),
                settings -> settings.withImageRepository(text(holder.string(KubeadmField.IMAGE_REPOSITORY))),
                settings -> settings.withApiServerArgs(literal(Component.API_SERVER.arguments())),
                settings -> settings.withControllerManagerArgs(literal(Component.CONTROLLER_MANAGER.arguments())),
                settings -> settings.withSchedulerArgs(literal(Component.SCHEDULER.arguments())),
                settings -> settings.withEtcdArgs(literal(KubeadmField.ETCD_ARGUMENTS)),
                settings -> settings.withMounts(Stream.of(Component.values())
                        .flatMap(component -> mounts(component).stream())
                        .toList()));
        ControlPlaneSettings result = ControlPlaneSettings.empty();
        for (UnaryOperator<ControlPlaneSettings> part : parts) {
            ControlPlaneSettings tried = part.apply(result);
            result = SettingsRules.pass(rules -> rules.controlPlane("", tried)) ? tried : result;
        }
        return result;
    }

    private List<ComponentMount> mounts(Component component) {
        List<Tree> stored = holder.trees(component.mounts());
        List<ComponentMount> mounts = stored.stream()
                .map(mount -> ComponentMount.of(component.key(), Jinja.unquote(mount.string("hostPath")))
                        .withMountPath(text(mount.string("mountPath"))
                                .filter(path -> !path.equals(mount.string("hostPath")))
                                .map(Jinja::unquote))
                        .withReadOnly(mount.isTrue("readOnly")))
                .toList();
        return GroupSpecs.mounts(mounts, component).equals(stored) ? mounts : List.of();
    }

    private Map<String, String> literal(ApiField field) {
        Map<String, String> arguments = unquoted(field);
        return holder.layout()
                        .arguments(Nodes.quoted(arguments))
                        .equals(holder.field(field).value())
                ? arguments
                : Map.of();
    }

    private Map<String, String> unquoted(ApiField field) {
        Map<String, String> arguments = holder.layout().argumentsIn(holder.field(field));
        arguments.replaceAll((name, value) -> Jinja.unquote(value));
        return arguments;
    }

    /** Returns what a group adds to the shared settings, or empty if its settings do not include the shared ones. */
    static Optional<NodeSettings> subtract(NodeSettings all, NodeSettings shared) {
        NodeSettings own = NodeSettings.builder()
                .labels(subtract(all.labels(), shared.labels()))
                .taints(subtract(all.taints(), shared.taints()))
                .kubeletArgs(subtract(all.kubeletArgs(), shared.kubeletArgs()))
                .files(subtract(all.files(), shared.files()))
                .preCommands(all.preCommands().stream()
                        .skip(shared.preCommands().size())
                        .toList())
                .postCommands(all.postCommands().stream()
                        .skip(shared.postCommands().size())
                        .toList())
                .registryMirrors(subtract(all.registryMirrors(), shared.registryMirrors()))
                .ntpServers(subtract(all.ntpServers(), shared.ntpServers()))
                .build();
        return Optional.of(own).filter(unused -> Nodes.sum(shared, own).equals(all));
    }

    private static Map<String, String> subtract(Map<String, String> all, Map<String, String> shared) {
        Map<String, String> own = new TreeMap<>(all);
        own.entrySet().removeAll(shared.entrySet());
        return own;
    }

    private static <T> List<T> subtract(List<T> all, List<T> shared) {
        return all.stream().filter(item -> !shared.contains(item)).toList();
    }

    static Optional<String> text(String value) {
        return Optional.of(value).filter(text -> !text.isEmpty());
    }
}
