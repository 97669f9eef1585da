package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.HealthCheck;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.testing.Eventually;
import dev.microvm.sdk.testing.Labs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReplacingMachinesTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA2);

    private List<String> leaders() {
        return Labs.leaders(lab.environment).stream().map(CapiObject::name).toList();
    }

    private List<String> workers() {
        return Labs.workers(lab.environment).stream().map(CapiObject::name).toList();
    }

    @Test
    void aWorkerIsReplacedOnceHoweverOftenThatIsAsked() {
        ClusterHandle cluster = lab.running(LAB);
        List<String> before = workers();

        cluster.replaceMachine(before.get(0));
        cluster.awaitReady(PATIENCE);
        lab.server.clearRequests();
        cluster.replaceMachine(before.get(0));

        assertThat(workers()).hasSize(2).contains(before.get(1)).doesNotContain(before.get(0));
        assertThat(lab.writes()).isEmpty();
        assertThatThrownBy(() -> cluster.replaceMachine("typo")).isInstanceOf(NotFoundException.class);
    }

    @Test
    void theOnlyControlPlaneMachineGetsItsSuccessorFirst() {
        ClusterHandle cluster = lab.running(LAB);
        String old = leaders().get(0);
        List<String> workers = workers();
        List<Integer> running = new ArrayList<>();

        cluster.replaceMachine(old);
        cluster.replaceMachine(old);
        cluster.awaitReady(PATIENCE, status -> running.add(status.controlPlane().running()));

        assertThat(leaders()).hasSize(1).doesNotContain(old);
        assertThat(workers()).isEqualTo(workers);
        assertThat(running).doesNotContain(0);
    }

    @Test
    void aHealthyMemberOfEtcdStaysWhileAnotherIsDown() {
        ClusterHandle cluster = lab.running(LAB.withControlPlaneReplicas(3));
        List<MachineDescription> leaders =
                cluster.describe().controlPlane().orElseThrow().machines();
        lab.hosts.host(leaders.get(0).host().orElseThrow()).takeDown();
        Eventually.eventually(
                () -> assertThat(cluster.status().controlPlane().ready()).isEqualTo(2));
        lab.simulation.awaitIdle(PATIENCE);

        assertThatThrownBy(() -> cluster.replaceMachine(leaders.get(1).name()))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("quorum");
    }

    @Test
    void aRestartTakesTheControlPlaneFirstAndOutlastsAnApplyAndItsProcess() {
        ClusterHandle cluster = lab.running(LAB);
        List<String> leaders = leaders();
        List<String> workers = workers();
        lab.simulation.hold();

        Plan plan = cluster.restart();
        assertThat(plan.machinesReplaced()).isEqualTo(3);
        assertThat(plan.laterChanges()).map(Change::name).containsExactly("lab-general");
        assertThat(cluster.restart().changes()).isEmpty();
        assertThat(lab.clusters.apply(LAB).hasMoreSteps()).isTrue();
        lab.simulation.resume();
        ClusterHandle other = lab.clusters.named("lab");
        other.awaitReady(PATIENCE);
        assertThat(leaders()).doesNotContainAnyElementsOf(leaders);
        assertThat(workers()).isEqualTo(workers);

        other.continueSteps();
        other.awaitReady(PATIENCE);
        assertThat(workers()).hasSize(2).doesNotContainAnyElementsOf(workers);
        assertThat(lab.clusters.plan(LAB).changes()).isEmpty();
    }

    @Test
    void onePoolCanBeRestartedAgainAndAgain() {
        ClusterHandle cluster = lab.running(LAB);
        List<String> leaders = leaders();
        for (int i = 0; i < 2; i++) {
            List<String> workers = workers();
            cluster.restart("general");
            cluster.awaitReady(PATIENCE);
            assertThat(workers()).hasSize(2).doesNotContainAnyElementsOf(workers);
        }
        assertThat(leaders()).isEqualTo(leaders);

        cluster.pause();
        assertThatThrownBy(cluster::restart)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("paused");
    }

    @Test
    void aBlueprintsHealthCheckHasAFailedWorkerReplaced() {
        ClusterHandle cluster = lab.running(LAB.withWorkerPools(
                WorkerPool.of("general", 2).withHealthCheck(HealthCheck.empty().withUnhealthyTimeout(Duration.ZERO))));
        String broken = workers().get(0);

        lab.simulation.makeNodeNotReady("default", broken);

        Eventually.eventually(() -> assertThat(workers()).doesNotContain(broken));
        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isEqualTo(2);
    }
}
