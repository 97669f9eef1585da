package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.clusterapi.node.Jinja;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeLabels;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that the settings of nodes, the control plane and pools will reach the guest unchanged. */
record SettingsRules(BiConsumer<String, String> refuse) {
    /** Cluster API's limit on the length of a command or of a file's content. */
    private static final int LONGEST_TEXT = 10_240;

    private static final Map<String, String> RENDERED_ARGUMENTS = Map.of(
            Nodes.PROVIDER_ID,
            "the SDK sets it, so that each Machine finds its Node",
            Nodes.NODE_LABELS,
            "use labels",
            "register-with-taints",
            "use taints");

    // Cluster API writes these into YAML without quotes.
    private static final Pattern PATH = Pattern.compile("/(?!.*(: | #))[\\P{C}&&[^\\p{Zl}\\p{Zp}]]*(?<![ :/])");
    private static final Pattern OWNER = Pattern.compile("[a-z_][\\w.-]*:[\\w.-]+");
    private static final Pattern MODE = Pattern.compile("0[0-7]{3,4}");

    private static final Pattern ARGUMENT = Pattern.compile("[A-Za-z0-9][\\w.-]*");

    /** kubeadm puts the kubelet's arguments on one line of a file, which systemd splits and unquotes. */
    private static final Pattern KUBELET_VALUE = Pattern.compile("[^\\s\"'\\\\]*");

    private static final Pattern REGISTRY = Pattern.compile("_default|[A-Za-z0-9][A-Za-z0-9.-]*(:\\d+)?");
    private static final Pattern MIRROR = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?");

    /** Tells whether the given checks find no violation. */
    static boolean pass(Consumer<SettingsRules> rules) {
        List<String> fields = new ArrayList<>();
        rules.accept(new SettingsRules((field, message) -> fields.add(field)));
        return fields.isEmpty();
    }

    void node(String field, NodeSettings node) {
        node.labels().forEach((key, value) -> label(field + ".labels." + key, key, value));
        each(field + ".taints", node.taints(), Nodes::identity, this::taint);
        arguments(field + ".kubeletArgs", node.kubeletArgs());
        node.kubeletArgs().forEach((name, value) -> {
            String at = field + ".kubeletArgs." + name;
            require(!RENDERED_ARGUMENTS.containsKey(name), at, "leave this out: " + RENDERED_ARGUMENTS.get(name));
            require(
                    KUBELET_VALUE.matcher(value).matches(),
                    at,
                    "a space, a quote or a backslash would not reach the kubelet");
        });
        each(field + ".files", node.files(), NodeFile::path, this::file);
        commands(field + ".preCommands", node.preCommands());
        commands(field + ".postCommands", node.postCommands());
        node.registryMirrors().forEach((registry, url) -> {
            String at = field + ".registryMirrors." + registry;
            require(
                    REGISTRY.matcher(registry).matches(),
                    at,
                    "the key is a registry's host, such as docker.io, or _default");
            require(
                    MIRROR.matcher(url).matches(),
                    at,
                    "use a URL such as https://mirror.example, without a user or a query");
        });
        each(
                field + ".ntpServers",
                node.ntpServers(),
                Function.identity(),
                (at, server) -> require(Endpoint.isHost(server), at, "use a host's name or address, without a port"));
    }

    /** Rejects each file that would overwrite one that the SDK renders. */
    void requireNoOverwrite(String field, NodeSettings node, Set<String> rendered) {
        for (int i = 0; i < node.files().size(); i++) {
            require(
                    !rendered.contains(node.files().get(i).path()),
                    field + ".files[" + i + "].path",
                    "the SDK writes this file itself, for kube-vip or a registry mirror");
        }
    }

    private void label(String field, String key, String value) {
        NodeLabels.problem(key, value).ifPresent(problem -> refuse.accept(field, problem));
        require(!key.equals(NodeLabels.CONTROL_PLANE_ROLE), field, "kubeadm sets this label itself; leave it out");
        require(
                NodeLabels.comesFromMachine(key) || !NodeLabels.stopsKubelet(key),
                field,
                "neither the kubelet nor Cluster API may set this label; use a domain of your own");
    }

    private void taint(String field, NodeTaint taint) {
        Names.qualifiedName(taint.key()).stream()
                .findFirst()
                .ifPresent(problem -> refuse.accept(field + ".key", problem));
        Names.labelValue(taint.value()).stream()
                .findFirst()
                .ifPresent(problem -> refuse.accept(field + ".value", problem));
        require(
                NodeLabels.TAINT_EFFECTS.contains(taint.effect()),
                field + ".effect",
                "use one of " + NodeLabels.TAINT_EFFECTS);
        require(
                !Nodes.identity(taint).equals(Nodes.identity(Nodes.CONTROL_PLANE_TAINT)),
                field,
                "the control plane has this taint already; leave it out");
    }

    private void file(String field, NodeFile file) {
        path(field + ".path", file.path());
        boolean fromSecret = file.secret().isPresent();
        if (file.content().isPresent() == fromSecret || file.key().isPresent() != fromSecret) {
            refuse.accept(field, "give either content, or secret and key");
            return;
        }
        require(
                fromSecret || !file.base64(),
                field + ".base64",
                "this is only for a file from a Secret; give the content as plain text");
        require(
                file.secret().stream().allMatch(name -> Names.dnsSubdomain(name).isEmpty()),
                field + ".secret",
                "no Secret can have this name");
        require(
                file.key().stream().allMatch(key -> Names.dataKey(key).isEmpty()),
                field + ".key",
                "no Secret can have this key");
        require(
                file.owner().stream().allMatch(OWNER.asMatchPredicate()),
                field + ".owner",
                "use a user's and a group's name, as in root:root");
        require(
                file.permissions().stream().allMatch(MODE.asMatchPredicate()),
                field + ".permissions",
                "use a mode in octal, as in \"0644\"");
        require(
                Nodes.render(file).string("content").length() <= LONGEST_TEXT,
                field + ".content",
                "Cluster API takes " + LONGEST_TEXT
                        + " characters, or 7680 bytes that need Base64; put a larger file in a Secret");
    }

    private void path(String field, String path) {
        require(
                PATH.matcher(path).matches(),
                field,
                "use an absolute path of printable characters, without ': ' or ' #', that does not end in '/', ':' or a space");
    }

    private void commands(String field, List<String> commands) {
        for (int i = 0; i < commands.size(); i++) {
            String command = Jinja.quote(commands.get(i));
            require(
                    !command.isBlank() && command.length() <= LONGEST_TEXT && command.indexOf(0) < 0,
                    field + "[" + i + "]",
                    "a command has 1 to " + LONGEST_TEXT + " characters, and no NUL");
        }
    }

    void arguments(String field, Map<String, String> arguments) {
        arguments
                .keySet()
                .forEach(name -> require(
                        ARGUMENT.matcher(name).matches(),
                        field + "." + name,
                        "give an argument's name alone, without leading dashes or '='"));
    }

    void controlPlane(String field, ControlPlaneSettings settings) {
        node(field + ".node", settings.node());
        each(
                field + ".certSans",
                settings.certSans(),
                Function.identity(),
                (at, name) -> require(
                        IpAddress.parse(name).isPresent()
                                || Names.dnsSubdomain(name.replaceFirst("^\\*\\.", ""))
                                        .isEmpty(),
                        at,
                        "use an IP address or a DNS name in lower case"));
        for (Component component : Component.values()) {
            arguments(field + "." + component.key() + "Args", GroupSpecs.arguments(settings, component));
        }
        arguments(field + ".etcdArgs", settings.etcdArgs());
        each(
                field + ".mounts",
                settings.mounts(),
                mount -> mount.mountPath().orElse(mount.hostPath()) + " of " + mount.component(),
                this::mount);
        require(
                settings.imageRepository().stream().allMatch(BlueprintRules.IMAGE.asMatchPredicate())
                        && settings.imageRepository()
                                .filter(name -> name.contains("//") || name.endsWith("/"))
                                .isEmpty(),
                field + ".imageRepository",
                "use a registry and perhaps a path, as in mirror.example/kubernetes");
        settings.healthCheck().ifPresent(check -> healthCheck(field + ".healthCheck", check));
    }

    private void mount(String field, ComponentMount mount) {
        List<String> components =
                Stream.of(Component.values()).map(Component::key).toList();
        require(
                components.contains(mount.component()),
                field + ".component",
                "kubeadm has mounts only for " + components + "; etcd sees /etc/kubernetes/pki/etcd");
        path(field + ".hostPath", mount.hostPath());
        mount.mountPath().ifPresent(path -> path(field + ".mountPath", path));
    }

    void healthCheck(String field, HealthCheck check) {
        Duration startup = check.nodeStartupTimeout();
        require(
                isWholeSeconds(startup) && (startup.isZero() || startup.toSeconds() >= 30),
                field + ".nodeStartupTimeout",
                "use whole seconds, either none or at least 30");
        require(
                isWholeSeconds(check.unhealthyTimeout()),
                field + ".unhealthyTimeout",
                "use whole seconds, not below 0");
        require(
                check.maxUnhealthyPercent() >= 0 && check.maxUnhealthyPercent() <= 100,
                field + ".maxUnhealthyPercent",
                "use 0 to 100");
    }

    private static boolean isWholeSeconds(Duration time) {
        return !time.isNegative() && time.toNanosPart() == 0 && time.toSeconds() <= Integer.MAX_VALUE;
    }

    void autoscaling(String pool, int replicas, Autoscaling bounds) {
        boolean ordered = bounds.min() >= 0 && bounds.max() >= Math.max(1, bounds.min());
        require(ordered, pool + ".autoscaling", "min must be at least 0, and max at least 1 and at least min");
        require(
                !ordered || (replicas >= bounds.min() && replicas <= bounds.max()),
                pool + ".replicas",
                replicas + " is outside the autoscaling bounds " + bounds.min() + " to " + bounds.max());
    }

    private <T> void each(String field, List<T> items, Function<T, String> identity, BiConsumer<String, T> check) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < items.size(); i++) {
            check.accept(field + "[" + i + "]", items.get(i));
            require(
                    seen.add(identity.apply(items.get(i))),
                    field + "[" + i + "]",
                    identity.apply(items.get(i)) + " is given twice");
        }
    }

    private void require(boolean holds, String field, String message) {
        if (!holds) {
            refuse.accept(field, message);
        }
    }
}
