package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Autoscaling;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.BlueprintImport;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.ControlPlaneSettings;
import dev.microvm.sdk.model.blueprint.HealthCheck;
import dev.microvm.sdk.model.blueprint.NodeSettings;
import dev.microvm.sdk.model.blueprint.NodeTaint;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.Labs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ImportTest {
    private static final ClusterBlueprint RICH = LAB.toBuilder()
            .namespace("default")
            .node(NodeSettings.builder()
                    .putLabel("tier", "edge")
                    .putRegistryMirror("docker.io", "https://mirror.example")
                    .addPostCommand("echo '{{.Names}}'")
                    .build())
            .controlPlane(ControlPlaneSettings.builder()
                    .addCertSan("api.example")
                    .putApiServerArg("v", "2")
                    .healthCheck(HealthCheck.empty())
                    .build())
            .addWorkerPool(WorkerPool.of("gpu", 1)
                    .withAutoscaling(Autoscaling.of(0, 3))
                    .withHealthCheck(HealthCheck.empty())
                    .withNode(NodeSettings.builder()
                            .putLabel("node-role.kubernetes.io/gpu", "")
                            .addTaint(NodeTaint.of("gpu", "true", "NoSchedule"))
                            .build()))
            .extraObjects(Manifests.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {a: b}}")
                    .toYaml())
            .build();

    @ParameterizedTest
    @EnumSource
    void ourOwnClusterComesBackEqualAndItsImportWritesNothing(Layout layout) {
        try (Rig lab = new Rig(layout.version())) {
            ClusterHandle cluster = lab.running(withTokens(RICH, "!", "host-a", "host-b", "host-c"));
            cluster.scale("general", 3);
            cluster.restart("gpu");
            cluster.awaitReady(PATIENCE);

            ClusterBlueprint imported = cluster.blueprint();
            lab.server.clearRequests();
            lab.clusters.apply(imported);

            assertThat(imported)
                    .usingRecursiveComparison()
                    .isEqualTo(RICH.withTokenSecret("lab-host-tokens")
                            .withWorkerPools(
                                    WorkerPool.of("general", 3),
                                    RICH.workerPools().get(1)));
            assertThat(lab.writes()).isEmpty();
            assertThat(lab.clusters
                            .plan(imported.withExtraObjects(Optional.empty()))
                            .changes())
                    .map(Change::toString)
                    .containsExactly("delete ConfigMap notes");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherToolsClusterKeepsItsMachinesAndCanThenBeUpgraded(Layout layout) {
        try (Rig lab = new Rig(layout.version())) {
            Map<String, String> names = Map.of("lab-control-plane", "leaders", "lab-general", "workers");
            ClusterBlueprint foreign = LAB.withPatches(
                    ObjectPatch.of(
                            "KubeadmControlPlane",
                            "lab-control-plane",
                            Tree.of("metadata", Tree.of("name", "leaders"))),
                    ObjectPatch.of("MachineDeployment", "lab-general", Tree.of("metadata", Tree.of("name", "workers"))),
                    ObjectPatch.of(
                            "KubeadmConfigTemplate",
                            "lab-general",
                            Yaml.readTree(
                                    "spec: {template: {spec: {preKubeadmCommands: ['echo {{ v1.instance_id }}']}}}")));
            ClusterHandle cluster = lab.runningFromAnotherTool(foreign);

            ClusterBlueprint imported = cluster.blueprint();
            assertKeepsMachines(lab, imported);

            lab.running(Labs.at("v1.34.1", imported));
            assertThat(cluster.describe().machines())
                    .hasSize(3)
                    .allMatch(machine -> machine.kubernetesVersion().equals(Optional.of("v1.34.1"))
                            && names.values().stream().anyMatch(machine.name()::startsWith));
        }
    }

    /** Imports each valid cluster of other people's files, both from the file and from the server. */
    @Test
    @EnabledIfSystemProperty(named = "microvm.manifests", matches = ".+")
    void referenceManifests() throws IOException {
        Path directory = Path.of(System.getProperty("microvm.manifests"));
        int imported = 0;
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".yaml"))
                    .sorted()
                    .toList()) {
                Manifests original = Template.read(file).render(directory.resolve("variables.env"));
                Optional<ProviderRelease> release = Stream.of(ProviderRelease.V0_10_1, ProviderRelease.V0_4_0)
                        .filter(each -> !Validator.builder()
                                .release(each)
                                .build()
                                .validate(original)
                                .hasErrors())
                        .findFirst();
                if (release.isEmpty()
                        || original.resources().stream()
                                .noneMatch(object -> object.kind().equals("Cluster"))) {
                    continue;
                }
                try (Rig lab = new Rig(ClusterApiVersion.V1BETA1, release.get())) {
                    lab.hosts.defaultProvider(VmProvider.CLOUD_HYPERVISOR);
                    original.resources()
                            .forEach(object -> Labs.resources(
                                            lab.environment,
                                            Kind.named(object.kind()).orElseThrow())
                                    .create(Unstructured.fromTree(object.toTree())));
                    ClusterHandle cluster = lab.clusters.list().get(0);
                    cluster.awaitRunning(PATIENCE);

                    assertKeepsMachines(lab, cluster.blueprint());
                    assertKeepsMachines(
                            lab,
                            BlueprintFiles.read(Manifests.parse(BlueprintFiles.toYaml(
                                    BlueprintImport.of(original).blueprint()))));
                    System.out.println("Imported " + file.getFileName());
                    imported++;
                }
            }
        }
        assertThat(imported).isGreaterThanOrEqualTo(4);
    }

    private static void assertKeepsMachines(Rig lab, ClusterBlueprint imported) {
        lab.simulation.awaitIdle(PATIENCE);
        List<Microvm> before = lab.hosts.microvms();

        ClusterHandle cluster = lab.clusters.apply(
                imported,
                ApplyOptions.builder()
                        .maxMachinesReplaced(0)
                        .maxMachinesDeleted(0)
                        .build());
        cluster.awaitRunning(PATIENCE);
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(lab.hosts.microvms()).isNotEmpty().isEqualTo(before);
    }
}
