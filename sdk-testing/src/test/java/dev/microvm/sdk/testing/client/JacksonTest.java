package dev.microvm.sdk.testing.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmCluster;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the SDK's types with a Jackson mapper that has no modules and default settings. */
@MicrovmTest
class JacksonTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    public record Order(ClusterBlueprint blueprint, List<MicrovmCluster> typed, Unstructured other) {}

    @Test
    void blueprintsAndResourcesRoundTrip() throws IOException {
        Manifests objects = Labs.FULL.render(ClusterApiVersion.V1BETA1);
        Order order = new Order(
                Labs.FULL,
                objects.all(MicrovmCluster.TYPE),
                objects.all(ResourceTypes.CONFIG_MAP).get(0));

        String text = JSON.writeValueAsString(order);

        assertThat(JSON.readValue(text, Order.class)).isEqualTo(order);
        assertThat(Yaml.readTree(text).tree("blueprint")).isEqualTo(Yaml.readTree(BlueprintFiles.toYaml(Labs.FULL)));
        assertThat(Yaml.readTree(text).trees("typed"))
                .isEqualTo(List.of(order.typed().get(0).toTree()));
    }

    @Test
    void aBlueprintsTokensAreNeverWritten() throws IOException {
        assertThat(JSON.writeValueAsString(Blueprints.withTokens(Labs.SMALL, "-hunter2", "host-a")))
                .contains("\"tokenSecret\":\"lab-host-tokens\"")
                .doesNotContain("hunter2");
    }

    @Test
    void aMistakeInABlueprintIsNamed() throws IOException {
        String text = JSON.writeValueAsString(Labs.SMALL).replace("workerPools", "workerPool");

        assertThatThrownBy(() -> JSON.readValue(text, ClusterBlueprint.class))
                .hasCauseInstanceOf(InvalidException.class)
                .hasMessageContaining("workerPool");
    }

    @Test
    void resultsAreWrittenAsTheirOwnJson(MicrovmClient client) throws IOException {
        ClusterHandle cluster = client.clusters().apply(Labs.SMALL);
        ClusterStatus status = cluster.awaitReady(Labs.PATIENCE);
        Report report = Validator.create().validate(Labs.SMALL.withControlPlaneReplicas(2));

        assertThat(JSON.writeValueAsString(status)).isEqualTo(status.toJson());
        assertThat(JSON.readTree(JSON.writeValueAsString(report.findings())))
                .isNotEmpty()
                .isEqualTo(JSON.readTree(report.toJson()));
        assertThat(at(cluster.describe(), "/pools/0/machines/0/host")).isEqualTo(Labs.HOST_A);
        assertThat(at(client.clusters().plan(Labs.SMALL.withWorkerPools(List.of())), "/changes/0/action"))
                .isEqualTo("delete");
        assertThat(at(client.clusters().named("absent").diagnose(), "/stuck")).isEqualTo("true");
    }

    private static String at(Object value, String pointer) throws IOException {
        return JSON.readTree(JSON.writeValueAsString(value)).at(pointer).asText();
    }
}
