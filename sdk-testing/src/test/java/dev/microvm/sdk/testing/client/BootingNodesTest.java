package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.Labs;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What apply does for the sake of real nodes, and that none of it replaces a machine of an older cluster. */
class BootingNodesTest {
    private static final ClusterBlueprint DOTTED = SMALL.withName("prod.eu");

    @Test
    void newClusterWithADotInItsNameIsRefused() {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            assertThatThrownBy(() -> lab.clusters.apply(DOTTED))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("the hostname \"prod\"");
            assertThatThrownBy(() -> lab.clusters.plan(DOTTED.render(ClusterApiVersion.V1BETA1)))
                    .isInstanceOf(InvalidException.class);
            assertThat(lab.writes()).isEmpty();
        }
    }

    @Test
    void existingClusterWithADotInItsNameCanStillBeAppliedAndDeleted() {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            ClusterBlueprint single = DOTTED.withWorkerPools();
            lab.runningFromAnotherTool(single);

            ClusterHandle cluster = lab.clusters.apply(single);
            assertThat(cluster.lastStep().warnings()).singleElement().asString().contains("hostname");
            assertThatThrownBy(() -> lab.clusters.apply(single.withControlPlaneReplicas(2)))
                    .isInstanceOf(InvalidException.class);

            cluster.delete();
            cluster.awaitDeleted(PATIENCE);
            lab.assertNothingIsLeft();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1beta1", "v1beta2"})
    void newControlPlaneNeverRestartsKubeVipAndOutwaitsTheEndpoint(String name) {
        ClusterApiVersion version = ClusterApiVersion.of(name);
        try (Rig lab = new Rig(version)) {
            lab.running(SMALL);

            assertThat(commands(lab, "preKubeadmCommands")).containsExactly(SuperAdminSwitch.ON);
            assertThat(commands(lab, "postKubeadmCommands")).isEmpty();
            assertThat(nodeDeletionTimeoutOfLeader(lab)).hasSeconds(60);
            assertThat(lab.clusters.plan(SMALL).changes()).isEmpty();
            assertThat(lab.clusters.plan(SMALL.render(version)).changes()).isEmpty();
        }
    }

    @Test
    void commandsOfTheUsersOwnStay() {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA1)) {
            lab.clusters.apply(Labs.patched(
                    SMALL,
                    Kind.CONTROL_PLANE,
                    "lab-control-plane",
                    "kubeadmConfigSpec: {postKubeadmCommands: [date, \"" + SuperAdminSwitch.OFF + "\", sync]}"));

            assertThat(commands(lab, "postKubeadmCommands")).containsExactly("date", "sync");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1beta1", "v1beta2"})
    void olderControlPlaneKeepsItsCommandAndItsMachines(String name) {
        ClusterApiVersion version = ClusterApiVersion.of(name);
        try (Rig lab = new Rig(version)) {
            for (Resource object : SMALL.render(version).resources()) {
                Unstructured older = Unstructured.fromTree(object.toTree())
                        .without("spec", "machineTemplate", "nodeDeletionTimeout")
                        .without("spec", "machineTemplate", "spec", "deletion")
                        .withLabel("applied.microvm.dev/lab", "default");
                lab.all(Kind.named(object.kind()).orElseThrow())
                        .inNamespace("default")
                        .apply(older, WriteOptions.empty().withFieldManager("microvm-sdk:lab"));
            }
            lab.clusters.named("lab").awaitReady(PATIENCE);
            List<String> machines = machines(lab);

            ClusterHandle cluster = lab.running(SMALL);
            lab.simulation.awaitIdle(PATIENCE);

            assertThat(cluster.lastStep().changes())
                    .flatMap(Change::fields)
                    .singleElement()
                    .asString()
                    .contains("nodeDeletionTimeout");
            assertThat(commands(lab, "postKubeadmCommands")).containsExactly(SuperAdminSwitch.OFF);
            assertThat(machines(lab)).isEqualTo(machines);
            assertThat(nodeDeletionTimeoutOfLeader(lab)).hasSeconds(60);
        }
    }

    private static List<String> commands(Rig lab, String list) {
        return Tree.from(lab.all(Kind.CONTROL_PLANE).list().get(0).toTree()).strings("spec", "kubeadmConfigSpec", list);
    }

    private static List<String> machines(Rig lab) {
        return lab.clusters.named("lab").describe().machines().stream()
                .map(MachineDescription::name)
                .toList();
    }

    private static Duration nodeDeletionTimeoutOfLeader(Rig lab) {
        CapiObject leader = lab.objects().stream()
                .filter(object -> object.is(Kind.MACHINE) && object.isControlPlaneMachine())
                .findFirst()
                .orElseThrow();
        Layout layout = leader.layout();
        return layout.timeout(MachineField.NODE_DELETION_TIMEOUT.in(leader.tree()))
                .orElseThrow();
    }
}
