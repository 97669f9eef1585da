package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.patched;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.NodeSettings;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.Labs;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What apply, upgrade, the simulation and diagnosis make of a mistake inside the guest. */
class GuestMistakesTest {
    private static final ClusterBlueprint LOSES_A_FLAG =
            inPool("kubeletExtraArgs: {keep-terminated-pod-volumes: \"true\"}");

    private static ClusterBlueprint inPool(String registration) {
        return patched(
                SMALL,
                Kind.CONFIG_TEMPLATE,
                "lab-general",
                "template: {spec: {joinConfiguration: {nodeRegistration: {" + registration + "}}}}");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("node-mask", "10.1.0.0/25", SMALL.withPodCidrs("10.1.0.0/25")),
                arguments("argument-version", "keep-terminated-pod-volumes", LOSES_A_FLAG),
                arguments("node-taint", "Never", inPool("taints: [{key: gpu, effect: Never}]")),
                arguments(
                        "jinja-syntax",
                        "{% raw %}",
                        patched(
                                SMALL,
                                Kind.CONFIG_TEMPLATE,
                                "lab-general",
                                "template: {spec: {postKubeadmCommands: [\"docker ps --format '{{.Names}}'\"]}}")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void applyRefusesItAndWithoutApplyItIsTheCauseOfNoNode(String rule, String evidence, ClusterBlueprint blueprint) {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            assertThatThrownBy(() -> lab.clusters.apply(blueprint))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("[" + rule + "]");
            assertThat(lab.writes()).isEmpty();

            Labs.settle(lab.environment, blueprint);

            assertThat(lab.clusters.named("lab").diagnose().causes())
                    .filteredOn(cause -> cause.code().equals(CauseCode.NO_NODE))
                    .singleElement()
                    .satisfies(cause -> {
                        assertThat(cause.stuck()).isTrue();
                        assertThat(cause.evidence()).anyMatch(line -> line.contains(evidence));
                    });
        }
    }

    @Test
    void aStoredMistakeStopsNoApplyButANewOneDoes() {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            ClusterBlueprint stored = LOSES_A_FLAG.withWorkerPools(WorkerPool.of("general", 0));
            lab.runningFromAnotherTool(stored);

            assertThat(lab.clusters
                            .apply(stored.withControlPlaneReplicas(3))
                            .lastStep()
                            .warnings())
                    .anyMatch(warning -> warning.contains("[argument-version]"));
            assertThatThrownBy(() -> lab.clusters.apply(stored.withNode(NodeSettings.builder()
                            .kubeletArgs(Map.of("max-pods", "many"))
                            .build())))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("[argument-value]")
                    .hasMessageNotContaining("[argument-version]");
        }
    }

    @Test
    void anUpgradeThatLosesAnArgumentIsRefusedBeforeAnyWrite() {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            ClusterHandle cluster = lab.running(Labs.at("v1.30.3", LOSES_A_FLAG));
            lab.server.clearRequests();

            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> lab.clusters.plan(Labs.at("v1.31.4", LOSES_A_FLAG)),
                    () -> lab.clusters.apply(Labs.at("v1.31.4", LOSES_A_FLAG)),
                    () -> cluster.upgrade(Upgrade.of("v1.31.4", Labs.image("v1.31.4"))))) {
                assertThatThrownBy(call)
                        .isInstanceOf(InvalidException.class)
                        .hasMessageContaining("kubelet 1.31 exits on the argument \"keep-terminated-pod-volumes\"");
            }
            assertThat(lab.writes()).isEmpty();
        }
    }
}
