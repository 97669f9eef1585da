package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.all;
import static dev.microvm.sdk.testing.Labs.leaders;
import static dev.microvm.sdk.testing.Labs.only;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.workers;
import static dev.microvm.sdk.testing.simulation.Stage.CONTROL_PLANE;
import static dev.microvm.sdk.testing.simulation.Stage.POOL;
import static dev.microvm.sdk.testing.simulation.Stage.message;
import static dev.microvm.sdk.testing.simulation.Stage.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Machines are replaced when a time comes or a health check fails, on the simulation's clock. */
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class ReplacementsTest {
    @AutoClose
    private final Stage stage;

    private final FakeEnvironment fake;

    ReplacementsTest(String version) {
        stage = new Stage(version);
        fake = stage.fake;
    }

    private void advanceAndSettle(int minutes) {
        stage.advance(Duration.ofMinutes(minutes));
        settle(fake);
    }

    @Test
    void aPoolsOlderCountIsTheFirstToShowARollout() {
        settle(fake, SMALL);
        String old = workers(fake).get(0).name();
        stage.simulation.hold();

        stage.rolloutAfter(Kind.DEPLOYMENT, Duration.ZERO);
        stage.simulation.step();

        CapiObject pool = only(fake, Kind.DEPLOYMENT);
        assertThat(pool.observedGeneration()).isEqualTo(pool.generation());
        assertThat(pool.count(StatusField.UP_TO_DATE_REPLICAS)).isEqualTo(1);
        assertThat(pool.count(StatusField.LEGACY_UPDATED_REPLICAS)).isZero();

        stage.simulation.step();
        assertThat(message(only(fake, Kind.DEPLOYMENT), "RollingOut"))
                .isEqualTo("Rolling out 1 not up-to-date replicas\n* MachineDeployment spec.rolloutAfter expired");

        settle(fake);
        assertThat(workers(fake))
                .singleElement()
                .matches(machine -> !machine.name().equals(old));
    }

    @Test
    void aRolloutWaitsForItsTimeAndThenStartsByItself() {
        settle(fake, SMALL);
        String old = leaders(fake).get(0).name();

        stage.rolloutAfter(Kind.CONTROL_PLANE, Duration.ofHours(1));
        settle(fake);
        assertThat(leaders(fake)).extracting(CapiObject::name).containsExactly(old);

        stage.advance(Duration.ofHours(1));
        resources(fake, Kind.MACHINE).awaitDeleted(old, PATIENCE);
        settle(fake);
        assertThat(leaders(fake)).singleElement().matches(machine -> machine.holds("Ready"));
    }

    @Test
    void aFailedWorkerIsReplacedOnceItsStartupTimeoutIsOver() {
        settle(fake, SMALL);
        stage.addPoolHealthCheck("{}");
        String failed = stage.addFailedWorker();

        advanceAndSettle(5);
        assertThat(stage.machine(failed).condition("HealthCheckSucceeded")).isEmpty();

        fake.hosts().host(HOST_A).holdDeletes();
        advanceAndSettle(6);
        assertThat(state(stage.machine(failed), "HealthCheckSucceeded")).isEqualTo("False/NodeStartupTimeout");
        assertThat(state(stage.machine(failed), "OwnerRemediated")).isEqualTo("False/MachineDeleting");
        assertThat(only(fake, Kind.CLUSTER).holds("Remediating")).isTrue();

        fake.hosts().host(HOST_A).resume();
        settle(fake);
        assertThat(workers(fake))
                .hasSize(2)
                .allMatch(machine -> machine.holds("Ready") && machine.holds("HealthCheckSucceeded"));
    }

    @Test
    void aDeletedNodeIsReplacedAtOnceAndOneThatIsNotReadyAfterItsTimeout() {
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 2)));
        stage.addPoolHealthCheck(stage.unhealthyWhen("False"));
        String deleted = workers(fake).get(0).name();
        String notReady = workers(fake).get(1).name();

        stage.simulation.deleteNode("default", deleted);
        stage.simulation.makeNodeNotReady("default", notReady);
        settle(fake);
        assertThat(workers(fake))
                .extracting(CapiObject::name)
                .contains(notReady)
                .doesNotContain(deleted);

        advanceAndSettle(6);
        assertThat(workers(fake)).hasSize(2).allMatch(machine -> machine.holds("Ready"));
    }

    @ParameterizedTest
    @CsvSource({
        "maxUnhealthy, unhealthyLessThanOrEqualTo, 40%, exceeds maxUnhealthy",
        "unhealthyRange, unhealthyInRange, [2-3], does not fall within the range"
    })
    void nothingIsReplacedOutsideTheLimitOfACheck(String v1beta1, String v1beta2, String limit, String words) {
        settle(fake, SMALL);
        stage.addPoolHealthCheck(stage.pick(
                v1beta1 + ": '" + limit + "'", "remediation: {triggerIf: {" + v1beta2 + ": '" + limit + "'}}"));
        String failed = stage.addFailedWorker();

        advanceAndSettle(11);

        assertThat(state(only(fake, Kind.HEALTH_CHECK), "RemediationAllowed")).isEqualTo("False/TooManyUnhealthy");
        assertThat(message(only(fake, Kind.HEALTH_CHECK), "RemediationAllowed")).contains(words);
        assertThat(state(stage.machine(failed), "HealthCheckSucceeded")).isEqualTo("False/NodeStartupTimeout");
    }

    @Test
    void aControlPlaneReplacesAMachineOnlyIfItHasOthers() {
        settle(fake, SMALL);
        String first = leaders(fake).get(0).name();
        stage.addHealthCheck(Keys.CONTROL_PLANE, "", "{}");

        resources(fake, Kind.MACHINE)
                .edit(first, machine -> machine.withAnnotation("cluster.x-k8s.io/remediate-machine", ""));
        settle(fake);
        assertThat(state(stage.machine(first), "OwnerRemediated")).isEqualTo("False/CannotBeRemediated");

        resources(fake, Kind.CONTROL_PLANE).scale(CONTROL_PLANE, 3);
        settle(fake);
        assertThat(leaders(fake)).hasSize(3).extracting(CapiObject::name).doesNotContain(first);
    }

    @Test
    void timeoutsReachTheMachinesThatExistAndReplaceNone() {
        settle(fake, SMALL);
        List<Microvm> before = fake.hosts().microvms();
        String timeout = stage.pick("nodeDeletionTimeout: 90s", "deletion: {nodeDeletionTimeoutSeconds: 90}");

        stage.patch(Kind.DEPLOYMENT, POOL, "template: {spec: {" + timeout + "}}");
        stage.patch(
                Kind.CONTROL_PLANE,
                CONTROL_PLANE,
                "machineTemplate: {" + stage.pick(timeout, "spec: {" + timeout + "}") + "}");
        settle(fake);

        assertThat(all(fake, Kind.MACHINE))
                .map(machine -> stage.layout.timeout(MachineField.NODE_DELETION_TIMEOUT.in(machine.tree())))
                .containsOnly(Optional.of(Duration.ofSeconds(90)));
        assertThat(fake.hosts().microvms()).isEqualTo(before);
    }
}
