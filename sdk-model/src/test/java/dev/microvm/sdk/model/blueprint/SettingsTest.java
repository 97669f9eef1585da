package dev.microvm.sdk.model.blueprint;

import static dev.microvm.sdk.model.blueprint.RandomSettings.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Validator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SettingsTest {
    private static final String BASE = BlueprintFiles.toYaml(PLAIN.withWorkerPools());

    static ClusterBlueprint with(String yaml) {
        return BlueprintFiles.read(Manifests.parse(BASE + yaml));
    }

    private static CapiObject rendered(ClusterBlueprint blueprint, Layout layout, Kind kind) {
        return blueprint.render(layout.version()).resources().stream()
                .map(CapiObject::of)
                .filter(object -> object.is(kind))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @EnumSource
    void settingsMergeAndEachLabelGoesToTheKubeletOrTheMachine(Layout layout) {
        ClusterBlueprint blueprint = with("""
                node: {labels: {tier: edge, zone: a}, preCommands: [first], taints: [{key: k, effect: NoExecute}]}
                workerPools:
                - {name: gpu, replicas: 1, node: {labels: {zone: b, node-role.kubernetes.io/gpu: ""}, preCommands: [second], kubeletArgs: {max-pods: "9"}}}
                """);
        CapiObject config = rendered(blueprint, layout, Kind.CONFIG_TEMPLATE);
        CapiObject controlPlane = rendered(blueprint, layout, Kind.CONTROL_PLANE);

        assertThat(layout.argumentsIn(config.field(KubeadmField.Step.JOIN.kubeletArguments())))
                .isEqualTo(Map.of(
                        "max-pods",
                        "9",
                        "node-labels",
                        "tier=edge,zone=b",
                        "provider-id",
                        KubeadmSpec.providerIdFor(true)));
        assertThat(rendered(blueprint, layout, Kind.DEPLOYMENT).tree(GroupField.TEMPLATE_LABELS))
                .containsEntry("node-role.kubernetes.io/gpu", "")
                .doesNotContainKey("tier");
        assertThat(config.strings(KubeadmField.PRE_COMMANDS)).containsExactly("first", "second");
        assertThat(controlPlane.strings(KubeadmField.PRE_COMMANDS)).containsExactly(SuperAdminSwitch.ON, "first");
        assertThat(controlPlane.trees(KubeadmField.Step.INIT.taints()))
                .map(taint -> taint.string("key"))
                .containsExactly("node-role.kubernetes.io/control-plane", "k");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "plain: text\\n"   |
            "no final break"  | base64
            "two\\n\\n"        | base64
            " indented\\n"     | base64
            "{{ x }}\\n"       | base64
            "dos\\r\\n"         | base64
            """)
    void aFileIsEncodedUnlessItWouldArriveAsItIsAndComesAfterKubeVip(String content, String encoding) {
        List<Tree> files = rendered(
                        with("node: {files: [{path: /etc/motd, content: " + content + "}]}"),
                        Layout.V1BETA2,
                        Kind.CONTROL_PLANE)
                .trees(KubeadmField.FILES);

        assertThat(files)
                .map(file -> file.string("path"))
                .containsExactly(SuperAdminSwitch.MANIFEST, KubeVip.HOSTS_FILE, "/etc/motd");
        assertThat(files.get(2).get("encoding")).isEqualTo(encoding);
    }

    @Test
    void commandsAreQuotedAgainstJinja() {
        assertThat(rendered(
                                with("node: {postCommands: [\"docker ps --format '{{.Names}}'\"]}"),
                                Layout.V1BETA1,
                                Kind.CONTROL_PLANE)
                        .strings(KubeadmField.POST_COMMANDS))
                .contains("docker ps --format '{%raw%}{{%endraw%}{.Names}}'");
    }

    @Test
    void anAutoscalerIsToldWhatANewNodeWouldBeLike() {
        CapiObject pool = rendered(
                with(
                        "workerPools: [{name: a, replicas: 0, autoscaling: {min: 0, max: 6}, node: {labels: {a: b}, taints: [{key: gpu, effect: NoSchedule}]}}]"),
                Layout.V1BETA2,
                Kind.DEPLOYMENT);

        assertThat(pool.tree().stringMap("metadata", "annotations").values())
                .containsExactly("0", "6", "2", "2048Mi", "a=b", "gpu=:NoSchedule");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            node: {labels: {kubernetes.io/role: x}}                                     | node.labels.kubernetes.io/role
            node: {labels: {a: "not a value"}}                                          | node.labels.a
            node: {taints: [{key: a, effect: Never}]}                                   | node.taints[0].effect
            node: {kubeletArgs: {provider-id: x}}                                       | node.kubeletArgs.provider-id
            node: {kubeletArgs: {--max-pods: "1"}}                                      | node.kubeletArgs.--max-pods
            node: {kubeletArgs: {a: "b c"}}                                             | node.kubeletArgs.a
            node: {files: [{path: etc/motd, content: a}]}                               | node.files[0].path
            node: {files: [{path: "/a\\nruncmd: x", content: a}]}                        | node.files[0].path
            node: {files: [{path: /a}]}                                                 | node.files[0]
            node: {files: [{path: /a, content: a}, {path: /a, content: b}]}             | node.files[1]
            node: {files: [{path: /a, content: a, permissions: rw}]}                    | node.files[0].permissions
            node: {files: [{path: /etc/kubernetes/manifests/kube-vip.yaml, content: a}]} | node.files[0].path
            node: {registryMirrors: {docker.io: "https://u:p@mirror.example"}}          | node.registryMirrors.docker.io
            node: {registryMirrors: {../x: "https://mirror.example"}}                   | node.registryMirrors.../x
            node: {ntpServers: ["{{ x }}"]}                                             | node.ntpServers[0]
            node: {preCommands: [" "]}                                                  | node.preCommands[0]
            controlPlane: {certSans: ["https://a"]}                                     | controlPlane.certSans[0]
            controlPlane: {mounts: [{component: etcd, hostPath: /a}]}                   | controlPlane.mounts[0].component
            controlPlane: {healthCheck: {nodeStartupTimeout: 5s}}                       | controlPlane.healthCheck.nodeStartupTimeout
            controlPlane: {healthCheck: {unhealthyTimeout: soon}}                       | controlPlane.healthCheck.unhealthyTimeout
            workerPools: [{name: a, replicas: 9, autoscaling: {min: 1, max: 2}}]        | workerPools[0].replicas
            workerPools: [{name: a, replicas: 1, autoscaling: {min: 3, max: 2}}]        | workerPools[0].autoscaling
            extraObjects: "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}"       | extraObjects
            patches: [{kind: Cluster, name: lab, clusterApi: v2, changes: {}}]          | patches[0].clusterApi
            """)
    void badInputNamesItsField(String yaml, String field) {
        assertThatExceptionOfType(InvalidException.class)
                .isThrownBy(() -> with(yaml))
                .satisfies(e -> assertThat(e.violations()).map(Violation::field).containsExactly(field));
    }

    @Test
    void anExtraObjectCannotReplaceARenderedObject() {
        ClusterBlueprint blueprint = PLAIN.withExtraObjects(
                "{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmCluster, metadata: {name: lab}}");

        assertThatThrownBy(() -> blueprint.render(ClusterApiVersion.V1BETA1))
                .hasMessageContaining("extraObjects: there is a MicrovmCluster lab already");
    }

    @Test
    void listsEveryImage() {
        ClusterBlueprint blueprint = with("""
                controlPlane: {imageRepository: m.example/k}
                addons: [{name: cni, yaml: "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {template: {spec: {initContainers: [{image: cni.example/init:1}]}}}}"}]
                """);

        assertThat(blueprint.images())
                .containsExactly(
                        "cni.example/init:1",
                        "ghcr.io/kube-vip/kube-vip:v1.2.3",
                        "m.example/k/coredns:v1.12.0",
                        "m.example/k/etcd:3.5.21-0",
                        "m.example/k/kube-apiserver:v1.33.4",
                        "m.example/k/kube-controller-manager:v1.33.4",
                        "m.example/k/kube-proxy:v1.33.4",
                        "m.example/k/kube-scheduler:v1.33.4",
                        "m.example/k/pause:3.10",
                        "registry.example/kernel:6.1",
                        "registry.example/node:1.33.4");
        assertThat(PLAIN.withKubernetesVersion("v1.99.0").images())
                .contains("registry.k8s.io/etcd", "registry.k8s.io/coredns/coredns");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            workerPools: [{name: a, replicas: 1, machine: {rootImage: r.example/a:1, kernelImage: r.example/k:1, memoryMb: 9}}] | workerPools[0].machine.memoryMb
            node: {files: [{path: /a, content: a}, {path: /b, secret: s, key: k}]}                                             | node.files[1]
            patches: [{kind: KubeadmControlPlane, name: lab-control-plane, changes: {spec: {replicas: 2}}}]                    | patches[0].changes.spec.replicas
            """)
    void findingsNameTheBlueprintsFieldAndLine(String yaml, String field) {
        Validator validator = Validator.builder().disable("no-cni").build();

        assertThat(validator.validate(Manifests.parse(BASE + yaml)).findings())
                .extracting(Finding::kind, Finding::field, Finding::line)
                .containsExactly(
                        tuple("ClusterBlueprint", field, (int) BASE.lines().count() + 1));
        assertThat(validator.validate(PLAIN.withControlPlaneReplicas(2)).errors())
                .map(Finding::field)
                .containsExactly("controlPlaneReplicas");
    }

    @Test
    void aPatchForOneVersionIsReportedForTheOtherUnlessLimitedToItsVersion() {
        Validator validator = Validator.builder().disable("no-cni").build();
        ObjectPatch older =
                ObjectPatch.of("MachineDeployment", "lab-general", Map.of("spec", Map.of("minReadySeconds", 5)));

        assertThat(validator.validate(PLAIN.withPatches(older)).findings())
                .singleElement()
                .asString()
                .contains("warning", "patches[0]", "only with Cluster API v1beta2");
        assertThat(validator
                        .withClusterApi(ClusterApiVersion.V1BETA2)
                        .validate(PLAIN.withPatches(older))
                        .errors())
                .hasSize(1);
        assertThat(validator
                        .validate(PLAIN.withPatches(older.withClusterApi(ClusterApiVersion.V1BETA1)))
                        .findings())
                .isEmpty();
    }

    @Test
    void seededBlueprintsAreValidInBothVersionsAndSurviveTheirFile() {
        Validator validator = Validator.create();
        for (int seed = 0; seed < 60; seed++) {
            ClusterBlueprint blueprint = new RandomSettings(seed).blueprint().withAddons();

            assertThat(BlueprintFiles.read(Manifests.parse(BlueprintFiles.toYaml(blueprint))))
                    .as("seed %d", seed)
                    .isEqualTo(blueprint);
            for (ClusterApiVersion version : ClusterApiVersion.known()) {
                assertThat(validator.withClusterApi(version).validate(blueprint).errors())
                        .as("seed %d", seed)
                        .isEmpty();
            }
        }
    }
}
