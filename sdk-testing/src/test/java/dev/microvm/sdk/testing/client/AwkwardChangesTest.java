package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.PROFILE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.Labs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Changes that would break a cluster, strand a microVM or never finish if apply merely wrote them. */
class AwkwardChangesTest {
    private static final ClusterBlueprint BROKEN = SMALL.withMachine(PROFILE.withKernelImage("registry.example/no:1"));

    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    @Test
    void addressRangesInUseCannotChange() {
        lab.running(SMALL);
        lab.server.clearRequests();

        Map.of(
                        "spec.clusterNetwork.pods", SMALL.withPodCidrs("10.244.0.0/16"),
                        "spec.clusterNetwork.services", SMALL.withServiceCidrs("10.245.0.0/16"))
                .forEach((field, blueprint) -> assertThatThrownBy(() -> lab.clusters.apply(blueprint))
                        .isInstanceOf(InvalidException.class)
                        .hasMessageContaining(field));
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void clusterOfAnotherProviderIsNotTakenOver() {
        lab.all(Kind.CLUSTER)
                .inNamespace("default")
                .create(Unstructured.of(Kind.CLUSTER.type(Layout.V1BETA1), "lab")
                        .with(
                                "spec",
                                Tree.of(
                                        "infrastructureRef",
                                        Kind.MICROVM_CLUSTER
                                                .reference(Layout.V1BETA1, "lab")
                                                .with("kind", "DockerCluster"))));

        assertThatThrownBy(() -> lab.clusters.apply(SMALL))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("DockerCluster");
    }

    @Test
    void lastHostWithATokenKeepsItWhileItHasMachines() {
        lab.hosts.host(HOST_A).requireToken("host-a!");
        lab.running(withTokens(SMALL, "!", "host-a"));
        ClusterBlueprint moved = SMALL.withHosts(Host.of(HOST_B));

        ClusterHandle cluster = lab.clusters.apply(moved);
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(cluster.hosts()).extracting(HostAccess::token).contains(Optional.of("host-a!"));
        assertThat(lab.clusters.plan(moved).changes()).isEmpty();

        lab.running(moved.withMachine(PROFILE.withVcpu(4)));
        assertThat(lab.clusters.plan(moved.withMachine(PROFILE.withVcpu(4))).changes())
                .extracting(Change::toString)
                .contains("delete Secret lab-host-tokens");
    }

    @Test
    void poolThatIsRenamedDuringAnUpgradeStaysUntilItsSuccessorCanStart() {
        lab.running(SMALL);

        ClusterHandle cluster = lab.clusters.apply(Labs.at("v1.34.1", SMALL).withWorkerPools(WorkerPool.of("next", 1)));

        assertThat(cluster.lastStep().laterChanges())
                .extracting(Change::toString)
                .containsExactly("create MachineDeployment lab-next", "delete MachineDeployment lab-general");
        assertThat(cluster.awaitReady(PATIENCE).pools()).containsOnlyKeys("next");
    }

    @Test
    void correctedBlueprintReplacesAFirstMachineThatFailed() {
        lab.hosts.host(HOST_A).failPulls(BROKEN.machine().kernelImage());
        lab.clusters.apply(BROKEN);
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(lab.clusters.plan(BROKEN).changes()).isEmpty();

        ClusterHandle cluster = lab.clusters.apply(SMALL);
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(cluster.status().ready()).isTrue();
        assertThat(lab.hosts.microvms()).hasSize(2);
    }

    @Test
    void correctedBlueprintReplacesAFirstMachineThatWasRefusedOnceThatIsReleased() {
        lab.clusters.apply(SMALL.withMachine(Labs.MACVTAP));
        lab.simulation.awaitIdle(PATIENCE);

        ClusterHandle cluster = lab.clusters.apply(SMALL);

        lab.simulation.awaitIdle(PATIENCE);
        assertThat(cluster.releaseMachinesWithoutMicrovm()).hasSize(1);

        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isOne();
    }

    @Test
    void releaseRightAfterTheCorrectionServesTheWorkersBehindARefusedControlPlane() {
        ClusterBlueprint sound = SMALL.withWorkerPools(WorkerPool.of("general", 3));
        lab.clusters.apply(sound.withMachine(Labs.MACVTAP));
        lab.simulation.awaitIdle(PATIENCE);
        lab.simulation.hold();

        ClusterHandle cluster = lab.clusters.apply(sound);
        assertThat(cluster.releaseMachinesWithoutMicrovm()).isEmpty();
        lab.simulation.resume();

        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isEqualTo(3);
        assertThat(lab.hosts.microvms()).hasSize(4);
    }

    @Test
    void oneReleaseServesAWholePoolOfRefusedWorkers() {
        WorkerPool pool = WorkerPool.of("general", 3);
        lab.clusters.apply(SMALL.withWorkerPools(pool.withMachine(Labs.MACVTAP)));
        lab.simulation.awaitIdle(PATIENCE);

        ClusterHandle cluster = lab.clusters.apply(SMALL.withWorkerPools(pool));
        cluster.releaseMachinesWithoutMicrovm();

        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isEqualTo(3);
        assertThat(lab.hosts.microvms()).hasSize(4);
    }

    @Test
    void correctedBlueprintGivesUpOnAHostThatNeverAnswered() {
        lab.hosts.host(HOST_B).takeDown();
        lab.clusters.apply(SMALL.withHosts(Host.of(HOST_B)));
        lab.simulation.awaitIdle(PATIENCE);

        ClusterHandle cluster = lab.clusters.apply(SMALL);
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(cluster.lastStep().warnings()).anyMatch(warning -> warning.contains(HOST_B));
        assertThat(cluster.releaseMachinesWithoutMicrovm()).hasSize(1);
        assertThat(cluster.awaitReady(PATIENCE).ready()).isTrue();
    }

    @Test
    void waitOutlastsAFailedMachineWhoseDeletionIsDeferred() {
        lab.hosts.host(HOST_B).failPulls(PROFILE.kernelImage());
        lab.clusters.apply(SMALL.withHosts(Host.of(HOST_B)));
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(lab.running(SMALL).status().ready()).isTrue();
    }

    @Test
    void failedFirstMachineEndsAWaitEvenWhenItIsOutdated() {
        lab.hosts.host(HOST_A).failPulls(BROKEN.machine().kernelImage());
        lab.hosts.host(HOST_A).holdCreates();
        lab.clusters.apply(BROKEN);
        lab.simulation.awaitIdle(PATIENCE);
        // Another tool makes the correction, and so deletes no machine.
        Labs.write(lab.environment, SMALL);
        ClusterHandle cluster = lab.clusters.named("lab");

        lab.hosts.host(HOST_A).resume();
        lab.simulation.awaitIdle(PATIENCE);

        assertThatThrownBy(() -> cluster.awaitRunning(Duration.ZERO)).isInstanceOf(WaitFailedException.class);
    }

    @Test
    void secretThatAnotherClusterNamesGoesWithThatCluster() {
        lab.hosts.host(HOST_A).requireToken("host-a!");
        ClusterHandle first = lab.running(withTokens(SMALL, "!", "host-a").withTokenSecret("tokens"));
        ClusterHandle second = lab.running(
                SMALL.withName("second").withControlPlaneEndpoint("192.0.2.26").withTokenSecret("tokens"));

        first.delete();
        first.awaitDeleted(PATIENCE);
        assertThat(second.hosts()).extracting(HostAccess::token).containsExactly(Optional.of("host-a!"));

        second.delete();
        second.awaitDeleted(PATIENCE);
        lab.assertNothingIsLeft();
    }

    @Test
    void deletionFinishesWhenTheClusterWentBeforeItHadAFinalizer() {
        lab.simulation.hold();
        ClusterHandle cluster = lab.clusters.apply(SMALL);
        lab.simulation.step();
        lab.all(Kind.CLUSTER).inNamespace("default").edit("lab", object -> object.without("metadata", "finalizers"));

        cluster.delete();
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(cluster.delete()).isTrue();
        lab.assertNothingIsLeft();
    }

    @Test
    void terminatingNamespaceIsAConflict() {
        Resources<Unstructured> namespaces = lab.client.resources(ResourceTypes.NAMESPACE);
        namespaces.create(Unstructured.of(ResourceTypes.NAMESPACE, "edge")
                .with(List.of("metadata", "finalizers"), List.of("example.com/hold")));
        namespaces.delete("edge");

        assertThatThrownBy(() -> lab.clusters.apply(SMALL.withNamespace("edge")))
                .isInstanceOf(ConflictException.class);
    }

    @Test
    void longestNameWorks() {
        ClusterHandle cluster =
                lab.clusters.apply(SMALL.withName("n".repeat(61)).withWorkerPools(WorkerPool.of("a", 1)));
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(lab.simulation.errors()).isEmpty();
        assertThat(cluster.status().ready()).isTrue();
    }
}
