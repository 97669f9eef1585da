package dev.microvm.sdk.model.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.ContainerFileSource;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlueprintFilesTest {
    private static final String SMALLEST = """
            apiVersion: microvm.dev/v1
            kind: ClusterBlueprint
            name: lab
            kubernetesVersion: v1.33.4
            controlPlaneEndpoint: 192.0.2.25
            hosts:
            - endpoint: a.example:9090
            machine:
              rootImage: registry.example/node:1.33.4
              kernelImage: registry.example/kernel:6.1
            """;
    private static final ClusterBlueprint LAB = BlueprintFiles.read(Manifests.parse(SMALLEST));
    private static final Addon CNI =
            Addon.of("cni", Manifests.parse("{apiVersion: v1, kind: Namespace, metadata: {name: cilium}}"));

    private static final MachineProfile BIG = LAB.machine().toBuilder()
            .kernelFile("vmlinux")
            .putKernelCmdline("quiet", "")
            .initrd(ContainerFileSource.builder()
                    .image("registry.example/initrd:1")
                    .filename("initrd")
                    .build())
            .vcpu(8)
            .memoryMb(8192)
            .provider(VmProvider.CLOUD_HYPERVISOR)
            .addVolume(Volume.builder().id("data").virtiofsPath("/data").build())
            .addNetworkInterface(NetworkInterface.builder()
                    .guestDeviceName("eth1")
                    .type(InterfaceType.MACVTAP)
                    .build())
            .build();
    private static final ClusterBlueprint FULL = LAB.toBuilder()
            .namespace("team")
            .putLabel("enabled", "no")
            .externalLoadBalancer(true)
            .kubeVipImage("registry.example/kube-vip:1")
            .kubeVipInterface("eth1")
            .addHost(Host.of("b.example:9090").withControlPlaneAllowed(false))
            .tokenSecret("tokens")
            .tlsSecret("tls")
            .proxy("http://proxy.example:3128")
            .addSshKey("root", "ssh-ed25519 AAAA me: #1")
            .addPodCidr("10.1.0.0/16")
            .addServiceCidr("10.2.0.0/16")
            .controlPlaneReplicas(3)
            .addWorkerPool(WorkerPool.of("big", 0).withMachine(BIG).withHost("b.example:9090"))
            .addAddon(CNI)
            .addPatch(
                    ObjectPatch.of("Cluster", "lab", Tree.of("spec", Tree.of("paused", true, "clusterNetwork", null))))
            .build();

    @Test
    void everyFieldIsWrittenAndReadBack(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("lab.yaml"), BlueprintFiles.toYaml(FULL));
        assertThat(BlueprintFiles.read(file)).isEqualTo(FULL);
    }

    @Test
    void theFileFormatHasEveryFieldOfABlueprint() {
        assertThat(attributes(AbstractClusterBlueprint.class))
                .filteredOn(name -> !name.equals("images") && !name.equals("toTree"))
                .isSubsetOf(fields(BlueprintDocument.class));
        assertThat(fields(SettingsEntries.NodeEntry.class)).hasSameElementsAs(attributes(AbstractNodeSettings.class));
        assertThat(fields(SettingsEntries.ControlPlaneEntry.class))
                .hasSameElementsAs(attributes(AbstractControlPlaneSettings.class));
        assertThat(fields(BlueprintDocument.MachineEntry.class))
                .hasSameElementsAs(attributes(AbstractMachineProfile.class));
        assertThat(fields(BlueprintDocument.PoolEntry.class)).hasSameElementsAs(attributes(AbstractWorkerPool.class));
    }

    @Test
    void namesTheSecretsAndWritesNoCredential() {
        HostAccess access = HostAccess.builder()
                .endpoint("a.example:9090")
                .token("hunter2")
                .caCertificate("hunter2")
                .clientCertificate("hunter2")
                .clientKey("hunter2")
                .proxy("http://me:hunter2@proxy.example:3128")
                .build();

        String yaml = BlueprintFiles.toYaml(LAB.withHosts(Host.of(access)));

        assertThat(yaml)
                .doesNotContain("hunter2")
                .contains(
                        "tokenSecret: lab-host-tokens", "tlsSecret: lab-host-tls", "proxy: http://proxy.example:3128");
    }

    @Test
    void refusesToWriteASecret() {
        ClusterBlueprint secretive = LAB.withAddons(
                        Addon.of("keys", Manifests.of(Unstructured.of(ResourceTypes.SECRET, "a"))))
                .withPatches(ObjectPatch.of("Secret", "lab-addon-keys", Tree.EMPTY));
        assertThatThrownBy(() -> BlueprintFiles.toYaml(secretive)).hasMessageContainingAll("addons[0]", "patches[0]");
    }

    @Test
    void reportsEveryMistakeWithItsLine() {
        Manifests mistaken = Manifests.parse(SMALLEST.replace("/v1", "/v2")
                .replace("v1.33.4", "1.33")
                .replace(":9090", ":9090\n  token: hunter2")
                .replace("rootImage", "rootimage")
                .concat("  memoryMb: 2Gi\npodCidrs: 10.1.0.0/16\n"));
        assertThatThrownBy(() -> BlueprintFiles.read(mistaken))
                .isInstanceOf(InvalidException.class)
                .hasMessageContainingAll(
                        "line 1: apiVersion: must be microvm.dev/v1",
                        "line 4: kubernetesVersion: must be text",
                        "line 8: hosts[0].token: unknown field; a blueprint file holds no credentials",
                        "line 10: machine.rootimage: unknown field; did you mean rootImage?",
                        "line 9: machine.rootImage: is required",
                        "line 12: machine.memoryMb: must be a whole number",
                        "line 13: podCidrs: must be a list")
                .hasMessageNotContaining("hunter2");
        assertThat(Validator.create().validate(mistaken).errors())
                .map(Finding::line)
                .containsExactly(1, 4, 8, 9, 10, 12, 13);
    }

    @Test
    void rendersTheBlueprintsAmongOtherDocuments() {
        Manifests other = Manifests.of(Unstructured.of(ResourceTypes.NAMESPACE, "team"));
        Manifests both = other.and(Manifests.parse(SMALLEST));
        assertThat(BlueprintFiles.render(both, ClusterApiVersion.V1BETA2))
                .isEqualTo(other.and(LAB.render(ClusterApiVersion.V1BETA2)));
        assertThatThrownBy(() -> BlueprintFiles.read(both)).hasMessageContaining("Expected one ClusterBlueprint");
    }

    @Test
    void aFindingOnARenderedObjectHasTheLineOfItsCause() {
        Report report = Validator.create().validate(Manifests.parse(SMALLEST.replace(":9090", "") + """
                controlPlaneReplicas: 2
                workerPools:
                - name: big
                  replicas: 1
                  machine:
                    rootImage: registry.example/node
                    kernelImage: registry.example/kernel:6.1
                    vcpu: 80
                """));
        assertThat(report.errors())
                .extracting(Finding::line, Finding::rule)
                .containsExactly(
                        tuple(7, "host-endpoint"),
                        tuple(11, "control-plane-replicas"),
                        tuple(16, "image-tag"),
                        tuple(18, "vcpu-range"));
    }

    @Test
    void aBlueprintWithACniGetsNoFinding() {
        Validator validator = Validator.create();
        for (ClusterApiVersion version : ClusterApiVersion.known()) {
            for (boolean external : List.of(false, true)) {
                ClusterBlueprint good = LAB.withAddons(CNI)
                        .withWorkerPools(WorkerPool.of("a", 2))
                        .withExternalLoadBalancer(external);
                assertThat(validator.validate(good.render(version)).findings()).isEmpty();
            }
        }
        assertThat(validator.validate(LAB).findings()).map(Finding::rule).containsExactly("no-cni");
        assertThat(validator
                        .validate(LAB.withPatches(ObjectPatch.of("Cluster", "other", Tree.EMPTY)))
                        .errors())
                .extracting(Finding::name, Finding::field)
                .containsExactly(tuple("lab", "patches[0]"));
    }

    @Test
    void theJarHasSchemasThatAcceptGoodFilesAndKnowEachField() throws IOException {
        Tree blueprint = editorSchema("clusterblueprint");
        assertThat(blueprint.tree("properties").keySet()).hasSameElementsAs(fields(BlueprintDocument.class));
        assertThat(blueprint.strings("required"))
                .hasSameElementsAs(Yaml.readTree(SMALLEST).keySet());
        assertDescribes(blueprint, Yaml.readTree(BlueprintFiles.toYaml(FULL)));
        Tree machine = blueprint.tree("properties", "machine");
        assertThat(machine).containsEntry("additionalProperties", false).containsKey("description");
        assertThat(machine.strings("properties", "networkInterfaces", "items", "properties", "type", "enum"))
                .contains("tap");

        for (Resource object : FULL.render(ClusterApiVersion.V1BETA1).resources()) {
            if (object.kind().startsWith("Microvm")) {
                assertDescribes(editorSchema(object.kind().toLowerCase(Locale.ROOT)), object.toTree());
            }
        }
        assertThat(editorSchema("microvmmachine").tree("properties", "spec"))
                .containsEntry("additionalProperties", false);
    }

    private static void assertDescribes(Tree schema, Object value) {
        assertThat(schema.getOrDefault("const", value)).isEqualTo(value);
        if (value instanceof Tree object) {
            assertThat(schema).containsEntry("type", "object");
            assertThat(object.keySet()).containsAll(schema.strings("required"));
            if (schema.containsKey("properties")) {
                object.forEach((key, child) -> assertDescribes(schema.tree("properties", key), child));
            }
        } else if (value instanceof List<?> items) {
            items.forEach(item -> assertDescribes(schema.tree("items"), item));
        } else {
            assertThat(schema)
                    .containsEntry(
                            "type",
                            value instanceof Long ? "integer" : value instanceof Boolean ? "boolean" : "string");
        }
    }

    private static Tree editorSchema(String kind) throws IOException {
        try (InputStream in = Resource.class.getResourceAsStream("schemas/" + kind + ".json")) {
            return Json.readTree(in.readAllBytes());
        }
    }

    private static List<String> fields(Class<?> record) {
        return Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }

    private static List<String> attributes(Class<?> value) {
        return Arrays.stream(value.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && method.getParameterCount() == 0)
                .map(Method::getName)
                .toList();
    }
}
