package dev.microvm.sdk.model.blueprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeLabels;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges {@link NodeSettings}, and puts them into the objects of a control plane or a pool. */
final class Nodes {
    static final String PROVIDER_ID = "provider-id";
    static final String NODE_LABELS = "node-labels";
    static final NodeTaint CONTROL_PLANE_TAINT = NodeTaint.of(NodeLabels.CONTROL_PLANE_ROLE, "", "NoSchedule");
    static final String SECRET_MODE = "0600";

    /**
     * Matches text that survives unchanged in the YAML block that Cluster API writes: it starts without indentation and
     * ends in exactly one line break.
     */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[!-~][ -~\\t\\n]*(?<=[!-~])\\n");

    private Nodes() {}

    static NodeSettings sum(NodeSettings shared, NodeSettings own) {
        return NodeSettings.builder()
                .labels(sum(shared.labels(), own.labels()))
                .taints(sum(shared.taints(), own.taints(), Nodes::identity))
                .kubeletArgs(sum(shared.kubeletArgs(), own.kubeletArgs()))
                .files(sum(shared.files(), own.files(), NodeFile::path))
                .preCommands(shared.preCommands())
                .addAllPreCommands(own.preCommands())
                .postCommands(shared.postCommands())
                .addAllPostCommands(own.postCommands())
                .registryMirrors(sum(shared.registryMirrors(), own.registryMirrors()))
                .ntpServers(sum(shared.ntpServers(), own.ntpServers(), Function.identity()))
                .build();
    }

    static String identity(NodeTaint taint) {
        return taint.key() + ":" + taint.effect();
    }

    private static Map<String, String> sum(Map<String, String> shared, Map<String, String> own) {
        Map<String, String> all = new TreeMap<>(shared);
        all.putAll(own);
        return all;
    }

    private static <T> Collection<T> sum(List<T> shared, List<T> own, Function<T, String> key) {
        Map<String, T> all = new LinkedHashMap<>();
        Stream.concat(shared.stream(), own.stream()).forEach(item -> all.put(key.apply(item), item));
        return all.values();
    }

    /** Returns the labels that must be set on the Machines, since a kubelet may not set them. */
    static Map<String, String> machineLabels(NodeSettings node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.keySet().removeIf(key -> !NodeLabels.comesFromMachine(key));
        return labels;
    }

    static String joined(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(","));
    }

    /** Sets the kubelet's arguments and the taints in a control plane or a KubeadmConfigTemplate. */
    static CapiObject withRegistration(CapiObject holder, NodeSettings node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        labels.keySet().removeIf(NodeLabels::comesFromMachine);
        Map<String, String> arguments = quoted(node.kubeletArgs());
        arguments.put(PROVIDER_ID, KubeadmSpec.providerIdFor(true));
        if (!labels.isEmpty()) {
            arguments.put(NODE_LABELS, joined(labels));
        }
        boolean isControlPlane = holder.is(Kind.CONTROL_PLANE);
        // Any list of taints replaces kubeadm's default taint.
        List<Tree> taints = Stream.concat(
                        isControlPlane && !node.taints().isEmpty() ? Stream.of(CONTROL_PLANE_TAINT) : Stream.empty(),
                        node.taints().stream())
                .map(taint -> Tree.builder()
                        .put("key", taint.key())
                        .putUnlessEmpty("value", taint.value())
                        .put("effect", taint.effect())
                        .build())
                .toList();
        CapiObject result = holder;
        for (Step step : isControlPlane ? List.of(Step.values()) : List.of(Step.JOIN)) {
            result = result.with(step.kubeletArguments(), holder.layout().arguments(arguments))
                    .withUnlessEmpty(step.taints(), taints);
        }
        return result;
    }

    /** Appends the files and commands to the existing ones, and sets the time servers. */
    static CapiObject withFirstBoot(CapiObject holder, NodeSettings node) {
        List<String> pre =
                new ArrayList<>(node.registryMirrors().isEmpty() ? List.of() : List.of(RegistryMirrors.ENABLE));
        pre.addAll(quoted(node.preCommands()));
        CapiObject result = holder.withAppended(
                        KubeadmField.FILES,
                        Stream.concat(RegistryMirrors.files(node.registryMirrors()), node.files().stream())
                                .map(Nodes::render)
                                .toList())
                .withAppended(KubeadmField.PRE_COMMANDS, pre)
                .withAppended(KubeadmField.POST_COMMANDS, quoted(node.postCommands()));
        return node.ntpServers().isEmpty()
                ? result
                : result.with(KubeadmField.NTP_ENABLED, true).with(KubeadmField.NTP_SERVERS, node.ntpServers());
    }

    static Tree render(NodeFile file) {
        String text = file.content().orElse("");
        boolean encodes = !text.isEmpty()
                && (Jinja.isIn(text) || !PLAIN_TEXT.matcher(text).matches());
        return Tree.builder()
                .put("path", Jinja.quote(file.path()))
                .putUnlessEmpty("owner", file.owner().orElse(""))
                .putUnlessEmpty(
                        "permissions", file.permissions().orElse(file.secret().isPresent() ? SECRET_MODE : ""))
                .putUnlessEmpty("encoding", encodes || file.base64() ? "base64" : "")
                .putUnlessEmpty("content", encodes ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) : text)
                .putUnlessEmpty(
                        "contentFrom",
                        file.secret()
                                .map(name -> Tree.of(
                                        "secret",
                                        Tree.of("name", name, "key", file.key().orElseThrow())))
                                .orElse(null))
                .build();
    }

    static Map<String, String> quoted(Map<String, String> arguments) {
        Map<String, String> quoted = new TreeMap<>(arguments);
        quoted.replaceAll((name, value) -> Jinja.quote(value));
        return quoted;
    }

    static List<String> quoted(List<String> commands) {
        return commands.stream().map(Jinja::quote).toList();
    }
}
