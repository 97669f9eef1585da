package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Makes edits to {@link Lab}, each for one judge: a value that is right, a common mistake, or either with a typo in it.
 */
final class GuestMutations {
    private static final String CLUSTER = "plane spec.kubeadmConfigSpec.clusterConfiguration.";
    private static final String INIT = "plane spec.kubeadmConfigSpec.initConfiguration.";
    private static final String JOIN = "join ~.joinConfiguration.";
    private static final String KUBELET = JOIN + "nodeRegistration.kubeletExtraArgs";
    private static final String TOKEN = "abcdef.0123456789abcdef";

    private static final String NAMES =
            "api.example *.apps.example 192.0.2.9 fd00::9 API.example https://api.example api.example:6443 a_b *";
    private static final String PATHS = "/var/lib/x var/lib/x ~/x /etc/kubernetes/pki/ca.crt /etc/ca.pem";
    private static final String REPOSITORIES =
            "registry.example registry.example:5000/k8s mirror/k8s_io https://registry.example registry.example/ r.example/K8s r.example/k8s:1";
    private static final String VALUES =
            "true false yes 1 0 110 -5 3000000000 0x1f 010 1.5 1e3 30s 5m 1h30m 7d 100Mi 192.0.2.9 fd00::9 eth1 /a/b a=b a=b,c=d a,b memory.available<5%";

    private static final List<String> TEMPLATES = List.of(
            "{{ ds.meta_data.local_hostname }}",
            "{{ v1.instance_id | lower }}-{{ ds.meta_data['vm_host'] }}",
            "{{ ds.meta_data.vm_host.split(':')[0] }}",
            "{{ ds.meta_data.hostname | default('a') }}",
            "{{ ds.meta_data[\"platform\"] }}",
            "{{ ds.meta_data.network.ip }}",
            "{{ 'a' if v1.region is not none else 'b' }}",
            "{{- local_hostname[:3] ~ 'x' -}}",
            "{% if v1.distro == 'debian' %}a{% else %}b{% endif %}",
            "{% for disk in ['a', 'b'] %}{{ disk }}{% endfor %}",
            "{% set n = 2 %}{{ n }}",
            "{% raw %}{{ .State.Pid }}{% endraw %}",
            "{# a note #}",
            "docker inspect -f '{{.State.Pid}}' a",
            "{{ range .items }}{{ .name }}{{ end }}",
            "{{ json . }}",
            "{{ $labels.instance }} is down",
            "{{ include \"name\" . | quote }}",
            "{{ inventory_hostname }} {{ item.path }}",
            "echo ${#disks[@]} ${name#a}",
            "awk '{print $1}' | printf '{%s}' a",
            "{\"a\": {\"b\": 1}}");

    private final Random random;
    private final List<String> flags;
    private final List<String> gates;

    /** Takes the names that the real programs list, so that the validator's own table has no say in what is tried. */
    GuestMutations(long seed, List<String> flags, List<String> gates) {
        this.random = new Random(seed);
        this.flags = flags;
        this.gates = gates;
    }

    Tree forKubeadm() {
        return switch (random.nextInt(20)) {
            case 0, 1 -> Tree.of("cluster spec.clusterNetwork.pods.cidrBlocks", ranges());
            case 2, 3 -> Tree.of("cluster spec.clusterNetwork.services.cidrBlocks", ranges());
            case 4 ->
                Tree.of(CLUSTER + "networking." + pick("podSubnet serviceSubnet"), slip(String.join(",", ranges())));
            case 5 ->
                Tree.of(
                        "cluster spec.clusterNetwork.pods.cidrBlocks",
                        ranges(),
                        CLUSTER + "controllerManager.extraArgs",
                        random.nextInt(5) == 0
                                ? Tree.of("allocate-node-cidrs", "false")
                                : Tree.of("node-cidr-mask-size" + pick("-ipv4 -ipv6 "), pick("20 24 26 28 64 80 120")));
            case 6 ->
                Tree.of(
                        pick(List.of("cluster spec.clusterNetwork.serviceDomain", CLUSTER + "networking.dnsDomain")),
                        any("cluster.local k8s.example. Lab.local a_b"));
            case 7, 8 ->
                Tree.of(
                        CLUSTER + pick("apiServer.certSANs etcd.local.serverCertSANs etcd.local.peerCertSANs"),
                        List.of(any(NAMES)));
            case 9 -> Tree.of(CLUSTER + "controlPlaneEndpoint", any(NAMES + " [fd00::9]:443 192.0.2.9:65535"));
            case 10 -> Tree.of(CLUSTER + pick("certificatesDir etcd.local.dataDir"), any(PATHS));
            case 11 ->
                Tree.of(
                        CLUSTER + pick("imageRepository dns.imageRepository etcd.local.imageRepository"),
                        any(REPOSITORIES));
            case 12 ->
                Tree.of(
                        CLUSTER + "etcd.external",
                        Tree.of(
                                        "endpoints",
                                        List.of(any("https://etcd.example:2379 http://etcd.example etcd.example:2379")))
                                .with("caFile", "/e/ca")
                                .with("certFile", "/e/crt")
                                .with("keyFile", any("/e/key /e/key key")));
            case 13 ->
                Tree.of(
                        CLUSTER + "featureGates",
                        Tree.of(
                                any("RootlessControlPlane EtcdLearnerMode NodeLocalCRISocket NodeSwap IPv6DualStack"),
                                true));
            case 14 -> Tree.of(pick(List.of(INIT, JOIN)) + "nodeRegistration.name", any(NAMES));
            case 15 ->
                Tree.of(
                        INIT + "localAPIEndpoint",
                        Tree.of(
                                "advertiseAddress",
                                any("192.0.2.9 192.0.2.9 eth1"),
                                "bindPort",
                                Long.valueOf(pick("6443 6443 65536 -1"))));
            case 16 ->
                Tree.of(
                        INIT + "bootstrapTokens",
                        List.of(Tree.of(
                                "token",
                                TOKEN,
                                "usages",
                                List.of(any("authentication authentication signing")),
                                "groups",
                                List.of(any("system:bootstrappers:a system:bootstrappers:a admins")))));
            case 17 -> Tree.of(JOIN + "discovery." + pick("bootstrapToken.token tlsBootstrapToken"), any(TOKEN));
            case 18 -> Tree.of(JOIN + "discovery.bootstrapToken.apiServerEndpoint", any(NAMES + " [fd00::9]:443"));
            default -> Tree.of(JOIN + "caCertPath", any(PATHS));
        };
    }

    Tree forKubelet() {
        return switch (random.nextInt(8)) {
            case 0 ->
                argument(
                        "node-labels",
                        any(
                                "tier=edge,example.com/a=b node-role.kubernetes.io/gpu= node.kubernetes.io/pool=a topology.kubernetes.io/zone=a kubernetes.io/role=a k8s.io/a=b"));
            case 1 ->
                argument("register-with-taints", any("gpu=yes:NoSchedule a/b:NoExecute,c:PreferNoSchedule gpu=yes"));
            case 2 ->
                Tree.of(
                        JOIN + "nodeRegistration.taints",
                        List.of(Tree.of(
                                "key",
                                any("gpu example.com/gpu"),
                                "value",
                                any("yes"),
                                "effect",
                                any("NoSchedule NoExecute"))));
            case 3 -> argument("feature-gates", slip(pick(gates) + "=true"));
            case 4 -> argument(slip(pick(flags)), pick(VALUES));
            default -> argument(pick(flags), any(VALUES));
        };
    }

    Tree forJinja() {
        String text = slip(pick(TEMPLATES), "{}%#.|'\" -()[]a") + (random.nextInt(4) == 0 ? " " + pick(TEMPLATES) : "");
        return random.nextBoolean()
                ? Tree.of("join ~.preKubeadmCommands", List.of("echo " + text))
                : Tree.of("join ~.files", List.of(Tree.of("path", "/a", "content", "a\n" + text + "\n")));
    }

    private static Tree argument(String name, String value) {
        return Tree.of(KUBELET, Tree.of(name, value));
    }

    private List<String> ranges() {
        return IntStream.range(0, Integer.parseInt(pick("1 1 1 2 2 3")))
                .mapToObj(i -> random.nextInt(3) == 0
                        ? "fd0" + i + "::/" + pick("40 47 48 56 64 65 107 108 112 124 125")
                        : (20 + 2 * i) + ".0.0.0/" + pick("7 8 11 12 16 20 24 25 28 29"))
                .toList();
    }

    private String any(String words) {
        return slip(pick(words));
    }

    private String slip(String text) {
        return slip(text, "aZ09.:/-_=, *");
    }

    /** Half of the time, adds, drops or replaces one character. */
    private String slip(String text, String alphabet) {
        if (random.nextBoolean()) {
            return text;
        }
        int at = random.nextInt(text.length());
        int kind = random.nextInt(3);
        String added = kind == 0 ? "" : String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
        return text.substring(0, at) + added + text.substring(kind == 1 ? at : at + 1);
    }

    private String pick(String words) {
        return pick(List.of(words.split(" ", -1)));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
