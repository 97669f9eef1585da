package dev.microvm.sdk.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.simulation.SimulatedFault;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses a simulated cluster through its own kubeconfig, with a client that knows nothing of this project. */
@MicrovmTest
class WorkloadClusterTest {
    private static final ClusterBlueprint SMALL = Labs.SMALL;

    @Test
    void aServiceDeploysIntoItsClusterAndSeesItUpgraded(MicrovmClient client) {
        ClusterHandle cluster = client.clusters().apply(SMALL);
        cluster.awaitReady(Duration.ofSeconds(30));

        try (KubernetesClient inside = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(cluster.kubeconfig()))
                .build()) {
            inside.resource(SHOP).inNamespace("default").create();
            assertThat(inside.nodes().list().getItems())
                    .map(node -> node.getStatus().getNodeInfo().getKubeletVersion())
                    .containsExactly("v1.33.4", "v1.33.4");

            cluster.upgrade(Upgrade.of("v1.34.1", "registry.example/node:1.34.1"));
            cluster.awaitReady(Duration.ofSeconds(30));

            assertThat(inside.nodes().list().getItems())
                    .map(node -> node.getStatus().getNodeInfo().getKubeletVersion())
                    .containsExactly("v1.34.1", "v1.34.1");
            assertThat(inside.apps()
                            .deployments()
                            .inNamespace("default")
                            .withName("shop")
                            .get())
                    .isNotNull();
        }
    }

    private static final String SHOP = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: shop}
            spec:
              selector: {matchLabels: {app: shop}}
              template:
                metadata: {labels: {app: shop}}
                spec: {containers: [{name: web, image: "registry.example/shop:1"}]}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"v1beta1", "v1beta2"})
    void nodesHaveTheBlueprintsLabelsAndTaints(String version) {
        ClusterBlueprint blueprint =
                BlueprintFiles.read(Manifests.parse(Yaml.write(Yaml.readTree(BlueprintFiles.toYaml(SMALL))
                        .with("workerPools", Yaml.readTree("""
                pools:
                - name: gpu
                  replicas: 1
                  node:
                    labels: {tier: edge, node-role.kubernetes.io/gpu: ""}
                    taints: [{key: gpu, value: "true", effect: NoSchedule}]
                """).get("pools")))));
        try (FakeEnvironment fake = FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(version))
                .start()) {
            ClusterHandle cluster = ready(fake.client(), blueprint);
            try (KubernetesClient inside = connect(cluster)) {
                assertThat(inside.nodes()
                                .withLabel("node-role.kubernetes.io/gpu")
                                .list()
                                .getItems())
                        .singleElement()
                        .satisfies(node -> {
                            assertThat(node.getMetadata().getLabels()).containsEntry("tier", "edge");
                            assertThat(taints(node)).containsExactly("gpu");
                            assertThat(node.getSpec().getProviderID()).startsWith("microvm://host-");
                            assertThat(readiness(node)).isEqualTo("True");
                        });
                assertThat(inside.nodes()
                                .withLabel("node-role.kubernetes.io/control-plane")
                                .list()
                                .getItems())
                        .singleElement()
                        .satisfies(node ->
                                assertThat(taints(node)).containsExactly("node-role.kubernetes.io/control-plane"));
            }
        }
    }

    @Test
    void nodesFollowScalingAndFaultsAndKeepAUsersLabel(MicrovmClient client, FakeEnvironment fake) {
        ClusterHandle cluster = ready(client, SMALL);
        try (KubernetesClient inside = connect(cluster)) {
            Node worker = inside.nodes()
                    .withoutLabel("node-role.kubernetes.io/control-plane")
                    .list()
                    .getItems()
                    .get(0);
            String machine = worker.getMetadata().getAnnotations().get("cluster.x-k8s.io/machine");
            inside.resource(worker).patch("{\"metadata\":{\"labels\":{\"mine\":\"yes\"}}}");

            SimulatedFault runtime = fake.simulation().makeNodeNotReady("default", machine);
            fake.simulation().awaitIdle(Labs.PATIENCE);
            assertThat(readiness(inside.resource(worker).get())).isEqualTo("False");
            assertThat(taints(inside.resource(worker).get())).containsExactly("node.kubernetes.io/not-ready");

            runtime.undo();
            fake.simulation().awaitIdle(Labs.PATIENCE);
            assertThat(taints(inside.resource(worker).get())).isEmpty();
            assertThat(inside.resource(worker).get().getMetadata().getLabels()).containsKey("mine");

            SimulatedFault stray = fake.simulation().addNodeWithoutMachine("default", "lab", "stray");
            assertThat(inside.nodes().withName("stray").get()).isNotNull();
            stray.undo();

            for (int workers : List.of(3, 0)) {
                cluster.scale("general", workers);
                cluster.awaitReady(Labs.PATIENCE);
                assertThat(inside.nodes().list().getItems()).hasSize(1 + workers);
            }
        }
    }

    @Test
    void addonsAreAppliedAndAStubIsSkipped(MicrovmClient client) {
        String addon = SHOP.replace("{name: shop}", "{name: shop, namespace: sales}") + """
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: sales}}
                ---
                {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: stub}}
                """;
        ClusterHandle cluster = ready(
                client,
                SMALL.toBuilder()
                        .addAddon(Addon.of("shop", Manifests.parse(addon)))
                        .build());

        try (KubernetesClient inside = connect(cluster)) {
            assertThat(inside.apps()
                            .deployments()
                            .inNamespace("sales")
                            .withName("shop")
                            .get()
                            .getSpec()
                            .getReplicas())
                    .isEqualTo(1);
            assertThat(inside.apps()
                            .daemonSets()
                            .inNamespace("default")
                            .withName("stub")
                            .get())
                    .isNull();
        }
    }

    @Test
    void theServerCanBeStoppedAndGoesWithItsCluster(MicrovmClient client, FakeEnvironment fake) {
        ClusterHandle cluster = ready(client, SMALL);
        try (MicrovmClient inside = MicrovmClient.builder()
                .kubeconfigText(cluster.kubeconfig())
                .maxAttempts(1)
                .build()) {
            Resources<Unstructured> maps = inside.resources(ResourceTypes.CONFIG_MAP);
            maps.create(Unstructured.of(ResourceTypes.CONFIG_MAP, "kept"));

            SimulatedFault outage = fake.simulation().stopApiServer("default", "lab");
            assertThatThrownBy(maps::list).isInstanceOf(UnavailableException.class);
            outage.undo();
            assertThat(maps.find("kept")).isPresent();

            cluster.delete();
            cluster.awaitDeleted(Labs.PATIENCE);
            fake.simulation().awaitIdle(Labs.PATIENCE);
            assertThatThrownBy(maps::list)
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("ConnectException");
        }
    }

    @Test
    void withoutWorkloadClustersTheKubeconfigNamesTheEndpoint() {
        try (FakeEnvironment fake =
                FakeEnvironment.builder().withoutWorkloadClusters().start()) {
            assertThat(ready(fake.client(), SMALL).kubeconfig()).contains("https://192.0.2.25:6443");
        }
    }

    private static ClusterHandle ready(MicrovmClient client, ClusterBlueprint blueprint) {
        ClusterHandle cluster = client.clusters().apply(blueprint);
        cluster.awaitReady(Labs.PATIENCE);
        return cluster;
    }

    private static KubernetesClient connect(ClusterHandle cluster) {
        return new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(cluster.kubeconfig()))
                .build();
    }

    private static List<String> taints(Node node) {
        return node.getSpec().getTaints().stream().map(taint -> taint.getKey()).toList();
    }

    private static String readiness(Node node) {
        return node.getStatus().getConditions().get(0).getStatus();
    }
}
