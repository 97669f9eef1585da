package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.FULL;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.HOST_C;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.all;
import static dev.microvm.sdk.testing.Labs.leaders;
import static dev.microvm.sdk.testing.Labs.only;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.workers;
import static dev.microvm.sdk.testing.Labs.write;
import static dev.microvm.sdk.testing.simulation.Stage.CONTROL_PLANE;
import static dev.microvm.sdk.testing.simulation.Stage.POOL;
import static dev.microvm.sdk.testing.simulation.Stage.legacyState;
import static dev.microvm.sdk.testing.simulation.Stage.message;
import static dev.microvm.sdk.testing.simulation.Stage.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault shows as it does on a real cluster, and goes when it is undone. */
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class SimulatedFaultsTest {
    @AutoClose
    private final Stage stage;

    private final FakeEnvironment fake;
    private final Simulation simulation;

    SimulatedFaultsTest(String version) {
        stage = new Stage(version);
        fake = stage.fake;
        simulation = stage.simulation;
    }

    private String settledWorker() {
        settle(fake, SMALL);
        return workers(fake).get(0).name();
    }

    private void undoAndExpectHealth(SimulatedFault... faults) {
        Stream.of(faults).forEach(SimulatedFault::undo);
        expectHealth();
    }

    private void expectHealth() {
        settle(fake);
        assertThat(simulation.errors()).isEmpty();
        assertThat(Stream.of(Kind.values())
                        .flatMap(kind -> all(fake, kind).stream())
                        .flatMap(object -> object.conditions().stream()))
                .filteredOn(condition -> !condition.string("status").equals("True"))
                .extracting(condition -> condition.string("reason"))
                .isSubsetOf(
                        "NotPaused",
                        "NotDeleting",
                        "NotScalingUp",
                        "NotScalingDown",
                        "NotRollingOut",
                        "NotRemediating",
                        "NotUpdating");
    }

    @Test
    void aStoppedApiServerShowsOnTheClusterAtOnceAndOnItsMachinesAfterFiveMinutes() {
        String worker = settledWorker();

        SimulatedFault fault = simulation.stopApiServer("default", "lab");
        stage.advance(Duration.ofMinutes(3));
        settle(fake);
        assertThat(state(only(fake, Kind.CLUSTER), "RemoteConnectionProbe")).isEqualTo("False/ProbeFailed");
        assertThat(state(only(fake, Kind.CONTROL_PLANE), "Available")).isEqualTo("Unknown/InspectionFailed");
        assertThat(legacyState(only(fake, Kind.RESOURCE_SET), "ResourcesApplied"))
                .isEqualTo("False/RemoteClusterClientFailed");
        assertThat(only(fake, Kind.DEPLOYMENT).count(StatusField.LEGACY_READY_REPLICAS))
                .isZero();
        assertThat(all(fake, Kind.MACHINE)).allMatch(machine -> machine.holds("Ready"));

        stage.advance(Duration.ofMinutes(2));
        eventually(() -> assertThat(state(stage.machine(worker), "NodeReady")).isEqualTo("Unknown/ConnectionDown"));

        undoAndExpectHealth(fault);
    }

    @Test
    void nothingIsDrainedAndNoControlPlaneMachineIsAddedWithoutAnApiServer() {
        String worker = settledWorker();
        SimulatedFault fault = simulation.stopApiServer("default", "lab");

        resources(fake, Kind.MACHINE).delete(worker);
        resources(fake, Kind.CONTROL_PLANE).scale(CONTROL_PLANE, 3);
        settle(fake);

        assertThat(legacyState(stage.machine(worker), "DrainingSucceeded")).isEqualTo("False/DrainingFailed");
        assertThat(leaders(fake)).hasSize(1);
        undoAndExpectHealth(fault);
        assertThat(leaders(fake)).hasSize(3);
    }

    @Test
    void aRejectedAddonIsReportedWithItsObjectAndInstallsNothing() {
        simulation.hold();
        write(fake, SMALL);

        SimulatedFault fault = simulation.rejectAddon("default", "lab", "cni", "no room");
        settle(fake);

        CapiObject addons = only(fake, Kind.RESOURCE_SET);
        assertThat(state(addons, "ResourcesApplied")).isEqualTo("False/NotApplied");
        assertThat(legacyState(addons, "ResourcesApplied")).isEqualTo("False/ApplyFailed");
        assertThat(addons.legacyCondition("ResourcesApplied").string("message"))
                .isEqualTo("creating object apps/v1, Kind=DaemonSet flannel: no room");
        assertThat(state(workers(fake).get(0), "NodeReady")).isEqualTo("False/NodeNotReady");
        undoAndExpectHealth(fault);
    }

    @Test
    void aBlockedDrainNamesThePodAndTheBudgetAndKeepsTheMicrovm() {
        String worker = settledWorker();
        SimulatedFault fault = simulation.blockDrains("default", "lab", "shop/db-0", "db");

        resources(fake, Kind.DEPLOYMENT).scale(POOL, 0);
        settle(fake);

        assertThat(state(stage.machine(worker), "Deleting")).isEqualTo("True/DrainingNode");
        assertThat(message(stage.machine(worker), "Deleting"))
                .contains("* Pod shop/db-0: cannot evict pod", "The disruption budget db needs");
        assertThat(legacyState(only(fake, Kind.MACHINE_SET), "MachinesReady"))
                .isEqualTo("False/Draining @ Machine/" + worker);
        assertThat(fake.hosts().microvms()).hasSize(2);
        undoAndExpectHealth(fault);
        assertThat(fake.hosts().microvms()).hasSize(1);
    }

    @Test
    void aBlockedDrainGivesWayToAnAnnotationATimeoutOrTheDeletionOfTheCluster() {
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 3)));
        simulation.blockDrains("default", "lab", "shop/db-0", "db");
        resources(fake, Kind.DEPLOYMENT).scale(POOL, 1);
        settle(fake);

        resources(fake, Kind.MACHINE)
                .edit(
                        workers(fake).get(0).name(),
                        machine -> machine.withAnnotation("machine.cluster.x-k8s.io/exclude-node-draining", ""));
        String timeout = stage.pick("nodeDrainTimeout: 10m", "deletion: {nodeDrainTimeoutSeconds: 600}");
        stage.patch(Kind.DEPLOYMENT, POOL, "template: {spec: {" + timeout + "}}");
        settle(fake);
        assertThat(workers(fake)).hasSize(2);

        stage.advance(Duration.ofMinutes(10));
        settle(fake);
        assertThat(workers(fake)).hasSize(1);

        resources(fake, Kind.CLUSTER).delete("lab");
        settle(fake);
        assertThat(fake.hosts().microvms()).isEmpty();
    }

    @Test
    void aMachineWhoseNodeWasDeletedStaysRunningAndKeepsItsName() {
        String worker = settledWorker();

        SimulatedFault fault = simulation.deleteNode("default", worker);
        settle(fake);

        CapiObject machine = stage.machine(worker);
        assertThat(machine.phase()).isEqualTo("Running");
        assertThat(machine.nodeName()).isEqualTo(worker);
        assertThat(legacyState(machine, "NodeHealthy")).isEqualTo("False/NodeNotFound");
        assertThat(state(machine, "NodeReady")).isEqualTo("False/NodeDeleted");
        assertThat(message(only(fake, Kind.CLUSTER), "WorkerMachinesReady"))
                .isEqualTo(
                        "* Machine %s:\n  * NodeHealthy: Node %s has been deleted while the Machine still exists",
                        worker, worker);
        undoAndExpectHealth(fault);
    }

    @Test
    void aNodeWithoutAMachineShowsOnTheControlPlaneWhichStaysAvailable() {
        settle(fake, SMALL);

        SimulatedFault fault = simulation.addNodeWithoutMachine("default", "lab", "old");
        settle(fake);

        CapiObject controlPlane = only(fake, Kind.CONTROL_PLANE);
        assertThat(state(controlPlane, "ControlPlaneComponentsHealthy")).isEqualTo("False/NotHealthy");
        assertThat(message(controlPlane, "ControlPlaneComponentsHealthy"))
                .isEqualTo("* Control plane Node old does not have a corresponding Machine");
        assertThat(state(controlPlane, "EtcdClusterHealthy")).isEqualTo(stage.pick("False/NotHealthy", "True/Healthy"));
        assertThat(controlPlane.holds("Available")).isTrue();
        undoAndExpectHealth(fault);
    }

    @Test
    void aNodeCanBeNotReadyBesideAMachineWithoutOne() {
        String worker = settledWorker();

        SimulatedFault notReady = simulation.makeNodeNotReady("default", worker);
        SimulatedFault noJoins = simulation.blockJoins("default", "lab");
        resources(fake, Kind.DEPLOYMENT).scale(POOL, 2);
        settle(fake);

        assertThat(workers(fake))
                .extracting(machine -> machine.phase() + " " + state(machine, "NodeReady"))
                .containsExactlyInAnyOrder("Running False/NodeNotReady", "Provisioned Unknown/InspectionFailed");
        assertThat(leaders(fake)).allMatch(machine -> machine.holds("Ready"));
        undoAndExpectHealth(notReady, noJoins);
    }

    @Test
    void aHostThatIsDownShowsInItsNodesUntilEtcdLosesItsQuorum() {
        settle(fake, FULL);

        fake.hosts().host(HOST_B).takeDown();
        eventually(() -> assertThat(only(fake, Kind.CONTROL_PLANE).holds("MachinesReady"))
                .isFalse());
        settle(fake);
        assertThat(all(fake, Kind.MACHINE))
                .allSatisfy(machine -> assertThat(state(machine, "NodeReady"))
                        .isEqualTo(
                                machine.providerId().contains(HOST_B) ? "Unknown/NodeReadyUnknown" : "True/NodeReady"));
        assertThat(only(fake, Kind.CONTROL_PLANE).holds("Available")).isTrue();

        fake.hosts().host(HOST_C).takeDown();
        settle(fake);
        assertThat(state(only(fake, Kind.CLUSTER), "RemoteConnectionProbe")).isEqualTo("False/ProbeFailed");

        fake.hosts().all().forEach(FakeFlintlock::bringUp);
        expectHealth();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "files: [{path: /a, contentFrom: {secret: {name: extra, key: a}}}]",
                "users: [{name: a, passwdFrom: {secret: {name: extra, key: a}}}]"
            })
    void aKubeadmSpecStallsUntilItsSecretExists(String part) {
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 0)));
        stage.patch(Kind.CONFIG_TEMPLATE, only(fake, Kind.CONFIG_TEMPLATE).name(), "template: {spec: {" + part + "}}");
        settle(fake);

        resources(fake, Kind.DEPLOYMENT).scale(POOL, 1);
        settle(fake);

        CapiObject worker = workers(fake).get(0);
        CapiObject config = CapiObject.of(resources(fake, Kind.CONFIG).get(worker.name()));
        assertThat(worker.phase()).isEqualTo("Pending");
        assertThat(message(worker, "Ready")).contains("* DataSecretAvailable: Failed to ");
        assertThat(legacyState(config, "DataSecretAvailable")).isEqualTo("False/DataSecretGenerationFailed");
        assertThat(config.legacyCondition("Ready").string("message")).contains("secret not found: default/extra");

        resources(fake, Kind.SECRET)
                .create(Unstructured.of(ResourceTypes.SECRET, "extra").with("stringData", Map.of("a", "b")));
        expectHealth();
    }

    @Test
    void faultsAreCountedAndUndoingOneTwiceLeavesTheOther() {
        String worker = settledWorker();
        SimulatedFault first = simulation.makeNodeNotReady("default", worker);
        SimulatedFault second = simulation.makeNodeNotReady("default", worker);

        first.undo();
        first.undo();
        settle(fake);

        assertThat(stage.machine(worker).holds("NodeReady")).isFalse();
        undoAndExpectHealth(second);
    }

    @Test
    void aFaultNeedsItsTargetToExist() {
        simulation.hold();
        write(fake, SMALL);
        simulation.blockJoins("default", "lab");
        settle(fake);
        String machine = leaders(fake).get(0).name();

        assertThatThrownBy(() -> simulation.stopApiServer("default", "other"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageEndingWith("no Cluster default/other");
        assertThatThrownBy(() -> simulation.rejectAddon("default", "lab", "dns", "no room"))
                .hasMessageEndingWith("no add-on dns of Cluster default/lab");
        assertThatThrownBy(() -> simulation.deleteNode("default", machine))
                .hasMessageEndingWith("no Node of Machine default/" + machine);
        assertThatThrownBy(() -> simulation.blockDrains("default", "lab", " ", "db"))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
