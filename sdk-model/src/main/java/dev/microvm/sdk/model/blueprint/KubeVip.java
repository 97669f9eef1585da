package dev.microvm.sdk.model.blueprint;

import static dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch.ADMIN;
import static dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch.MANIFEST;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Renders the kube-vip static Pod, which holds the control plane's address, and the setup that it needs under kubeadm.
 */
record KubeVip(ClusterBlueprint blueprint, Endpoint endpoint) {
    static final String HOSTS_FILE = "/etc/kube-vip.hosts";
    private static final String DEVICE = "vip_interface";

    CapiObject addTo(CapiObject controlPlane) {
        CapiObject result = controlPlane
                // A join expects the manifests directory to be empty, but kube-vip is in it.
                .with(KubeadmField.Step.JOIN.ignoredPreflightChecks(), List.of(KubeadmSpec.MANIFESTS_DIRECTORY_CHECK))
                // kube-vip dials "kubernetes", and early 1.29 kubelets ignore the host aliases of a static pod.
                .with(
                        KubeadmField.FILES,
                        List.of(
                                file(MANIFEST, Yaml.write(pod())),
                                file(HOSTS_FILE, "127.0.0.1 localhost kubernetes\n")));
        return KubernetesVersion.parse(blueprint.kubernetesVersion())
                                .orElseThrow()
                                .minorsAhead(KubeadmSpec.SUPER_ADMIN_SINCE)
                        < 0
                ? result
                : result.with(KubeadmField.PRE_COMMANDS, List.of(SuperAdminSwitch.ON))
                        .with(KubeadmField.POST_COMMANDS, List.of(SuperAdminSwitch.OFF));
    }

    /** Returns the blueprint with the image and the device of a control plane's kube-vip, if it has that manifest. */
    static Optional<ClusterBlueprint> read(CapiObject controlPlane, ClusterBlueprint blueprint) {
        List<Tree> files = controlPlane.trees(KubeadmField.FILES);
        if (!files.stream().limit(2).map(file -> file.string("path")).toList().equals(List.of(MANIFEST, HOSTS_FILE))) {
            return Optional.empty();
        }
        try {
            return Yaml.readTree(files.get(0).string("content")).trees("spec", "containers").stream()
                    .findFirst()
                    .map(container -> blueprint
                            .withKubeVipImage(container.string("image"))
                            .withKubeVipInterface(container.trees("env").stream()
                                    .filter(variable -> variable.string("name").equals(DEVICE))
                                    .map(variable -> variable.string("value"))
                                    .findFirst()));
        } catch (MalformedYamlException | InvalidException e) {
            return Optional.empty();
        }
    }

    private Tree pod() {
        Tree container = Tree.builder()
                .put("name", "kube-vip")
                .put("image", blueprint.kubeVipImage())
                .put("args", List.of("manager"))
                .put("env", environment())
                .put("securityContext", Tree.of("capabilities", Tree.of("add", List.of("NET_ADMIN", "NET_RAW"))))
                .put(
                        "volumeMounts",
                        List.of(
                                Tree.of("name", "kubeconfig", "mountPath", ADMIN),
                                Tree.of("name", "hosts", "mountPath", "/etc/hosts")))
                .build();
        return Tree.builder()
                .put("apiVersion", "v1")
                .put("kind", "Pod")
                .put("metadata", Tree.of("name", "kube-vip", "namespace", "kube-system"))
                .put(
                        "spec",
                        Tree.builder()
                                .put("hostNetwork", true)
                                .put("containers", List.of(container))
                                .put("volumes", List.of(hostFile("kubeconfig", ADMIN), hostFile("hosts", HOSTS_FILE)))
                                .build())
                .build();
    }

    private List<Tree> environment() {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("address", endpoint.host());
        values.put("port", Integer.toString(endpoint.port()));
        values.put("vip_subnet", endpoint.address().filter(IpAddress::isV6).isPresent() ? "128" : "32");
        blueprint.kubeVipInterface().ifPresent(device -> values.put(DEVICE, device));
        values.put("vip_arp", "true");
        values.put("vip_leaderelection", "true");
        values.put("cp_enable", "true");
        values.put("cp_namespace", "kube-system");
        return values.entrySet().stream()
                .map(entry -> Tree.of("name", entry.getKey(), "value", entry.getValue()))
                .toList();
    }

    private static Tree hostFile(String name, String path) {
        return Tree.of("name", name, "hostPath", Tree.of("path", path, "type", "File"));
    }

    private static Tree file(String path, String content) {
        return Tree.of("path", path, "owner", "root:root", "permissions", "0644", "content", content);
    }
}
