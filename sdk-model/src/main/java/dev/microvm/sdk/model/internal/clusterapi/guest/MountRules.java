package dev.microvm.sdk.model.internal.clusterapi.guest;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Component;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for what the control plane's static Pods can see of their node. */
final class MountRules {
    private static final List<String> PATH_TYPES =
            List.of("DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice");

    /** The paths that kubeadm mounts besides the certificate directory, or that every container has. */
    private static final List<String> ALWAYS_MOUNTED = List.of(
            "/dev",
            "/proc",
            "/etc/ssl/certs",
            "/etc/pki",
            "/etc/ca-certificates",
            "/usr/share/ca-certificates",
            "/usr/local/share/ca-certificates",
            "/etc/kubernetes/controller-manager.conf",
            "/etc/kubernetes/scheduler.conf");

    /** The arguments that name a file which a program reads at startup, whatever its other arguments are. */
    private static final Set<String> ALWAYS_READ = Set.of(
            "admission-control-config-file",
            "audit-policy-file",
            "authentication-config",
            "authorization-config",
            "client-ca-file",
            "config",
            "egress-selector-config-file",
            "encryption-provider-config",
            "service-account-key-file",
            "service-account-signing-key-file",
            "tls-cert-file",
            "tls-private-key-file",
            "token-auth-file");

    private static final Pattern NAMES_A_FILE = Pattern.compile(".*(file|config|-log-path)");

    static final List<GuestRule> ALL = List.of(
            new GuestRule(
                    "component-mount",
                    "A mount of the control plane has a valid name and type, and a path of its own.",
                    MountRules::mounts),
            new GuestRule(
                    "argument-path",
                    "A file that an argument of the control plane names is mounted in its Pod.",
                    MountRules::paths));

    private MountRules() {}

    /**
     * Returns the effect of a mistake. It is never certain to fail if there are kubeadm patches, which can change a Pod
     * in any way.
     */
    private static Mistake.Effect effect(NodeSetup node, boolean isFatal) {
        return isFatal && node.at(node.step().patches()).string().isEmpty()
                ? Mistake.Effect.FAILS
                : Mistake.Effect.HARMS;
    }

    private static void mounts(NodeSetup node, GuestRule.Mistakes found) {
        for (Component component : Component.values()) {
            Map<String, String> names = new HashMap<>();
            for (Field mount : node.ofControlPlane(component.mounts()).items()) {
                String name = mount.child("name").string();
                String type = mount.child("pathType").string();
                String path = mount.child("mountPath").string();
                String other = names.putIfAbsent(path, name);
                BiConsumer<String, String> refuse = (key, why) -> {
                    if (NodeSetup.isLiteral(mount.child(key).string())) {
                        found.add(
                                effect(node, true),
                                mount.child(key),
                                "the kubelet refuses the Pod of " + component.program() + " for its mount "
                                        + GuestRule.Mistakes.quote(name) + "; " + why);
                    }
                };
                if (!Names.dnsLabel(name).isEmpty()) {
                    refuse.accept("name", "a name has up to 63 lower-case letters, digits and '-'");
                }
                if (!type.isEmpty() && !PATH_TYPES.contains(type)) {
                    refuse.accept("pathType", "use one of " + PATH_TYPES);
                }
                if (List.of(mount.child("hostPath").string().split("/", -1)).contains("..")) {
                    refuse.accept("hostPath", "write the path without \"..\"");
                }
                if (other != null && !other.equals(name)) {
                    refuse.accept("mountPath", GuestRule.Mistakes.quote(other) + " has the same path, so remove one");
                }
            }
        }
    }

    private static void paths(NodeSetup node, GuestRule.Mistakes found) {
        String certificates =
                node.ofControlPlane(KubeadmField.CERTIFICATES_DIRECTORY).string();
        for (Component component : Component.values()) {
            List<String> visible = new ArrayList<>(ALWAYS_MOUNTED);
            if (component != Component.SCHEDULER) {
                visible.add(certificates.isEmpty() ? "/etc/kubernetes/pki" : certificates);
            }
            // kubeadm mounts the directory of each of an external etcd's files.
            Stream.of("caFile", "certFile", "keyFile")
                    .map(key -> node.ofControlPlane(KubeadmField.EXTERNAL_ETCD)
                            .child(key)
                            .string())
                    .filter(file -> file.startsWith("/"))
                    .forEach(file -> visible.add(file.substring(0, file.lastIndexOf('/'))));
            node.ofControlPlane(component.mounts())
                    .items()
                    .forEach(mount -> visible.add(mount.child("mountPath").string()));
            for (Layout.Argument argument : node.arguments(node.ofControlPlane(component.arguments()))) {
                String path = argument.value().string();
                if (NAMES_A_FILE.matcher(argument.name()).matches()
                        && path.startsWith("/")
                        && NodeSetup.isLiteral(path)
                        && !path.contains("/.")
                        && visible.stream()
                                .noneMatch(mount -> !NodeSetup.isLiteral(mount)
                                        || asDirectory(path).startsWith(asDirectory(mount)))) {
                    found.add(
                            effect(node, ALWAYS_READ.contains(argument.name())),
                            argument.value(),
                            component.program() + " runs in a container, which does not see "
                                    + GuestRule.Mistakes.quote(path)
                                    + " of its node; mount it, with a blueprint's controlPlane.mounts or "
                                    + component.key() + ".extraVolumes");
                }
            }
        }
    }

    private static String asDirectory(String path) {
        return ("/" + path + "/").replaceAll("/+", "/");
    }
}
