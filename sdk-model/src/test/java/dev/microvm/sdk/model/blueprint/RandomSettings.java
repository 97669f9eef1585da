package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes blueprints with any mix of settings, and with text that YAML, Jinja and a shell would each treat specially. */
final class RandomSettings {
    static final ClusterBlueprint PLAIN = ClusterBlueprint.builder()
            .name("lab")
            .kubernetesVersion("v1.33.4")
            .controlPlaneEndpoint("192.0.2.25")
            .addHost("host-a.example:9090")
            .machine(MachineProfile.builder()
                    .rootImage("registry.example/node:1.33.4")
                    .kernelImage("registry.example/kernel:6.1")
                    .build())
            .addWorkerPool("general", 2)
            .build();

    private static final List<String> PIECES = List.of(
            "a",
            "{{",
            "}}",
            "{%",
            "{#",
            "{",
            "%}",
            "'",
            "\"",
            " ",
            "\n",
            "\\",
            ": ",
            "#",
            "é",
            "$(id)",
            "{%raw%}",
            "{%endraw%}");

    private final Random random;
    private int names;

    RandomSettings(long seed) {
        random = new Random(seed);
    }

    ClusterBlueprint blueprint() {
        ClusterBlueprint.Builder blueprint = PLAIN.toBuilder()
                .namespace(maybe(() -> "team"))
                .labels(map("team", this::word))
                .controlPlaneEndpoint(pick("192.0.2.25", "192.0.2.25:8443", "api.example"))
                .hosts(Stream.of("a", "b", "c")
                        .map(name -> Host.of("host-" + name + ".example:9090")
                                .withControlPlaneAllowed(name.equals("a") || random.nextBoolean())
                                .withVcpu(random.nextBoolean() ? OptionalInt.of(16) : OptionalInt.empty()))
                        .toList())
                .tokenSecret(maybe(this::word))
                .podCidrs(random.nextBoolean() ? List.of("10.244.0.0/16") : List.of())
                .controlPlaneReplicas(pick(1, 3))
                .node(node())
                .controlPlane(controlPlane())
                .workerPools(some(this::pool))
                .addons(some(() -> Addon.of(
                        word(),
                        Manifests.parse("{apiVersion: v1, kind: " + pick("Secret", "Pod") + ", metadata: {name: a}}"))))
                .extraObjects(maybe(() -> Manifests.parse(
                                "{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {a: b}}")
                        .toYaml()));
        if (random.nextBoolean()) {
            blueprint.externalLoadBalancer(true);
        } else {
            blueprint.kubeVipInterface(maybe(() -> "eth1")).kubeVipImage("mirror.example/kube-vip:" + word());
        }
        maybe(() -> ObjectPatch.of(
                        "MicrovmMachineTemplate",
                        "lab-control-plane",
                        Yaml.readTree("spec: {template: {spec: {labels: {a: b}}}}")))
                .ifPresent(blueprint::addPatch);
        return blueprint.build();
    }

    private WorkerPool pool() {
        return WorkerPool.builder()
                .name(word())
                .replicas(random.nextInt(4))
                .machine(maybe(() -> PLAIN.machine().withVcpu(4).withKernelCmdline(map("quiet", () -> ""))))
                .host(maybe(() -> "host-b.example:9090"))
                .node(node())
                .autoscaling(maybe(() -> Autoscaling.of(0, 5)))
                .healthCheck(maybe(this::healthCheck))
                .build();
    }

    private ControlPlaneSettings controlPlane() {
        return ControlPlaneSettings.builder()
                .node(node())
                .certSans(some(() -> word() + ".example"))
                .apiServerArgs(map("z", this::text))
                .controllerManagerArgs(map("a", this::text))
                .schedulerArgs(map("v", this::word))
                .etcdArgs(map("quota", this::word))
                .mounts(some(() -> ComponentMount.of("apiServer", "/etc/" + word())
                        .withReadOnly(random.nextBoolean())
                        .withMountPath(maybe(() -> "/" + word()))))
                .imageRepository(maybe(() -> "mirror.example/k8s"))
                .healthCheck(maybe(this::healthCheck))
                .build();
    }

    private HealthCheck healthCheck() {
        return HealthCheck.empty()
                .withNodeStartupTimeout(Duration.ofSeconds(pick(0, 90, 3600)))
                .withMaxUnhealthyPercent(pick(40, 100));
    }

    private NodeSettings node() {
        return NodeSettings.builder()
                .labels(map(pick("tier", "node-role.kubernetes.io/r"), this::word))
                .taints(some(() -> NodeTaint.of(word(), pick("", "true"), "NoSchedule")))
                .kubeletArgs(map(pick("max-pods", "v"), () -> pick("1", "{{x}}") + word()))
                .files(some(() -> random.nextBoolean()
                        ? NodeFile.of("/etc/" + word(), text()).withPermissions(maybe(() -> "0600"))
                        : NodeFile.ofSecret("/etc/{{" + word(), "files", word())
                                .withBase64(random.nextBoolean())
                                .withOwner(maybe(() -> "root:adm"))))
                .preCommands(some(() -> "echo " + text()))
                .postCommands(some(() -> "echo " + text()))
                .registryMirrors(map("registry", () -> "https://" + word() + ".example" + pick("", "/v2/proxy")))
                .ntpServers(some(() -> word() + ".example"))
                .build();
    }

    String text() {
        return random.ints(random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private String word() {
        return "w" + ++names;
    }

    private Map<String, String> map(String prefix, Supplier<String> value) {
        return some(() -> prefix + random.nextInt(3)).stream()
                .distinct()
                .collect(Collectors.toMap(key -> key, key -> value.get()));
    }

    private <T> List<T> some(Supplier<T> item) {
        return Stream.generate(item).limit(random.nextInt(3)).toList();
    }

    private <T> Optional<T> maybe(Supplier<T> item) {
        return random.nextBoolean() ? Optional.of(item.get()) : Optional.empty();
    }

    @SafeVarargs
    private <T> T pick(T... items) {
        return items[random.nextInt(items.length)];
    }
}
