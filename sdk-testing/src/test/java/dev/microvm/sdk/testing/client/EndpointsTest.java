package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.Eventually;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointsTest {
    private static final String RANGE = "192.0.2.24-192.0.2.40";
    private static final ClusterBlueprint TWIN = LAB.withName("twin").withNamespace("team");

    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA2);

    @Test
    void aNewClusterOnATakenEndpointIsRefusedAndAStoredOneIsNot() {
        lab.simulation.hold();
        lab.clusters.apply(LAB);
        lab.server.clearRequests();

        assertThatThrownBy(() -> lab.clusters.apply(TWIN))
                .isInstanceOf(InvalidException.class)
                .hasMessageContainingAll("192.0.2.25:6443", "default/lab", "team/twin", "endpoint-shared");
        assertThat(lab.writes()).isEmpty();

        lab.clusters
                .withValidator(Validator.builder().disable("endpoint-shared").build())
                .apply(TWIN);
        assertThat(lab.clusters.plan(TWIN).changes()).isEmpty();
        ObjectPatch ignore = ObjectPatch.of(
                "MicrovmCluster",
                "third",
                Tree.EMPTY.withAt("endpoint-shared", "metadata", "annotations", Validator.IGNORE_ANNOTATION));
        assertThat(lab.clusters.plan(LAB.withName("third").withPatches(ignore)).warnings())
                .isEmpty();
    }

    @Test
    void anAddressStaysItsClustersUntilThatIsDeleted() {
        lab.clusters.apply(LAB);
        Clusters team = lab.clusters.inNamespace("team");

        assertThat(Stream.of("twin", "b", "twin").map(name -> team.allocateEndpoint(name, RANGE)))
                .containsExactly("192.0.2.24", "192.0.2.26", "192.0.2.24");
        assertThat(lab.clusters.allocateEndpoint("lab", RANGE)).isEqualTo("192.0.2.25");
        assertThatThrownBy(() -> team.allocateEndpoint("c", "192.0.2.24-192.0.2.26"))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("are taken");
        assertThatThrownBy(() -> team.allocateEndpoint("b", "10.0.0.1-10.0.0.9"))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("192.0.2.26");

        ClusterHandle twin = lab.running(TWIN.withControlPlaneEndpoint("192.0.2.24"));
        twin.delete();
        twin.awaitDeleted(PATIENCE);
        assertThat(team.named("b").delete()).isTrue();
        assertThat(Stream.of("c", "d").map(name -> team.allocateEndpoint(name, RANGE)))
                .containsExactly("192.0.2.24", "192.0.2.26");
        assertThat(team.allocateEndpoint("six", "2001:db8::ffff-2001:db8::1:9")).isEqualTo("2001:db8:0:0:0:0:0:ffff");
    }

    @Test
    void racingCallersNeverShareAnAddress() {
        List<CompletableFuture<String>> answers = IntStream.range(0, 24)
                .mapToObj(i -> Eventually.inBackground(
                        () -> "c" + i / 2 + " " + lab.clusters.allocateEndpoint("c" + i / 2, RANGE)))
                .toList();

        assertThat(answers.stream()
                        .map(CompletableFuture::join)
                        .distinct()
                        .map(answer -> answer.substring(answer.indexOf(' '))))
                .hasSize(12)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "192.0.2.9", "192.0.2.9-192.0.2.1", "192.0.2.1-::1", "a-b"})
    void aMalformedRangeIsRefused(String range) {
        assertThatThrownBy(() -> lab.clusters.allocateEndpoint("a", range))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
