package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Eventually.inBackground;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterDescription;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class ClusterLifeTest {
    private static final Upgrade TO_1_34 = Upgrade.of("1.34.1", image("v1.34.1"));

    @AutoClose
    private final Rig lab;

    ClusterLifeTest(String version) {
        lab = new Rig(ClusterApiVersion.of(version));
    }

    @Test
    void reportsProgressAndDescribesEachMachine() {
        lab.simulation.hold();
        ClusterHandle cluster = lab.clusters.apply(LAB.withControlPlaneReplicas(3));
        List<ClusterStatus> seen = new ArrayList<>();

        ClusterStatus last = cluster.awaitReady(PATIENCE, status -> {
            seen.add(status);
            lab.simulation.resume();
        });

        assertThat(seen.get(0)).hasToString("Provisioning: control plane 0/3 running, workers 0/2 running");
        assertThat(seen).endsWith(last);
        for (int i = 1; i < seen.size(); i++) {
            assertThat(seen.get(i)).doesNotHaveToString(seen.get(i - 1).toString());
        }
        assertThat(Json.readTree(cluster.status().toJson()))
                .containsEntry("settled", true)
                .containsEntry("ready", true);
        ClusterDescription description = cluster.describe();
        assertThat(description.controlPlane().orElseThrow().machines())
                .extracting(MachineDescription::host)
                .doesNotHaveDuplicates();
        assertThat(description.machines())
                .extracting(machine -> machine.microvmUid().orElseThrow())
                .containsExactlyInAnyOrderElementsOf(
                        lab.hosts.microvms().stream().map(Microvm::uid).toList());
        assertThat(description.toString().lines())
                .filteredOn(line ->
                        line.matches(".*[├└]─Machine/lab-\\S+ +Running +yes +v1.33.4 +host-[abc].example:9090 +\\d+s"))
                .hasSize(5);
        assertThat(description.controlPlaneEndpoint()).contains("192.0.2.25:6443");
        assertThat(description.machines())
                .allSatisfy(machine -> assertThat(machine.nodeName()).isPresent());
        assertThat(cluster.kubeconfig()).contains("https://127.0.0.1:", "lab-admin@lab");
    }

    @Test
    void reportsProgressFromCreationToDeletion() {
        ClusterHandle cluster = lab.clusters.apply(LAB);
        List<ClusterStatus> seen = new ArrayList<>();

        assertThat(cluster.awaitRunning(PATIENCE, seen::add)).isEqualTo(seen.get(seen.size() - 1));
        lab.simulation.hold();
        cluster.delete();
        cluster.awaitDeleted(PATIENCE, status -> {
            seen.add(status);
            lab.simulation.resume();
        });

        assertThat(seen).extracting(ClusterStatus::phase).containsSequence(ClusterPhase.RUNNING, ClusterPhase.DELETING);
        assertThat(seen).extracting(ClusterStatus::namespace).containsOnly("default");
    }

    @Test
    void runningIsNotReadyWithoutACni() {
        ClusterHandle cluster = lab.clusters.apply(LAB.withAddons());

        assertThat(cluster.awaitRunning(PATIENCE).ready()).isFalse();
        ClusterTimeoutException timeout =
                catchThrowableOfType(ClusterTimeoutException.class, () -> cluster.awaitReady(Duration.ZERO));
        assertThat(timeout).hasMessageContaining("workers 2/2 running (0 ready)");
        assertThat(timeout.status()).contains(cluster.status());
        assertThat(cluster.lastStep().warnings()).anyMatch(warning -> warning.contains("CNI"));
    }

    @Test
    void noWaitTrustsStatusFromBeforeAChange() {
        ClusterHandle cluster = lab.running(LAB);
        lab.simulation.hold();

        cluster.scale("general", 3);
        cluster.scaleControlPlane(3);

        assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.SCALING);
        assertThatThrownBy(() -> cluster.awaitRunning(Duration.ZERO)).isInstanceOf(ClusterTimeoutException.class);
        lab.simulation.resume();
        cluster.awaitRunning(PATIENCE);
        assertThat(lab.hosts.microvms()).hasSize(6);
    }

    @Test
    void rolloutNeverLooksSettledBetweenTheControllersSteps() {
        ClusterHandle cluster = lab.running(LAB);
        List<String> old = cluster.describe().pools().get(0).machines().stream()
                .map(MachineDescription::name)
                .toList();
        lab.simulation.hold();
        Tree command = Tree.EMPTY.withAt(List.of("true"), "spec", "template", "spec", "preKubeadmCommands");

        lab.clusters.apply(LAB.withPatches(ObjectPatch.of("KubeadmConfigTemplate", "lab-general", command)));
        while (!cluster.status().settled()) {
            assertThat(lab.simulation.step()).isTrue();
        }

        assertThat(cluster.describe().machines())
                .extracting(MachineDescription::name)
                .hasSize(3)
                .doesNotContainAnyElementsOf(old);
    }

    @Test
    void refusesScalesThatCannotWork() {
        ClusterHandle cluster = lab.clusters.apply(LAB);

        assertThatThrownBy(() -> cluster.scaleControlPlane(2)).isInstanceOf(InvalidException.class);
        assertThatThrownBy(() -> cluster.scale("generl", 1))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("[general]");
        assertThatThrownBy(() -> lab.clusters.named("other").awaitRunning(PATIENCE))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void failedMachineEndsTheWaitUntilAnApplyReplacesIt() {
        lab.running(LAB);
        lab.hosts.all().forEach(host -> host.failPulls("registry.example/broken:1"));
        WorkerPool broken =
                WorkerPool.of("general", 2).withMachine(LAB.machine().withRootImage("registry.example/broken:1"));

        ClusterHandle cluster = lab.clusters.apply(LAB.withWorkerPools(broken));

        assertThatThrownBy(() -> cluster.awaitRunning(PATIENCE))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("has failed on host-");
        assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.FAILED);
        assertThat(lab.running(LAB).status().settled()).isTrue();
    }

    @Test
    void pausedClusterStandsStillAndCannotBeDeleted() {
        ClusterHandle cluster = lab.running(LAB);

        cluster.pause();
        lab.clusters.apply(LAB.withWorkerPools(WorkerPool.of("general", 3)));
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(cluster.status().paused()).isTrue();
        assertThat(lab.hosts.microvms()).hasSize(3);
        assertThatThrownBy(cluster::delete)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("resume it first");
        cluster.resume();
        assertThat(cluster.awaitRunning(PATIENCE).workers().running()).isEqualTo(3);
    }

    @Test
    void serviceThatOnlyRepeatsApplyUpgradesTheControlPlaneFirst() {
        lab.running(LAB);
        lab.simulation.hold();
        ClusterBlueprint newer = at("v1.34.1", LAB);

        ClusterHandle cluster = lab.clusters.apply(newer);
        assertThat(cluster.lastStep().laterChanges()).extracting(Change::name).containsExactly("lab-general");
        assertThat(lab.clusters.apply(newer).lastStep().changes()).isEmpty();

        lab.simulation.awaitIdle(PATIENCE);
        assertThat(versions(cluster)).containsExactly("v1.34.1", "v1.33.4", "v1.33.4");
        assertThat(lab.clusters.named("lab").status().phase()).isEqualTo(ClusterPhase.UPGRADING);

        assertThat(lab.clusters.apply(newer).hasMoreSteps()).isFalse();
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(versions(cluster)).containsOnly("v1.34.1");
        assertThat(cluster.status().settled()).isTrue();
    }

    @Test
    void upgradesAClusterThatAnotherToolMade() {
        ClusterHandle cluster = lab.runningFromAnotherTool(LAB);
        Upgrade upgrade = TO_1_34.withPoolRootImages(Map.of("general", "registry.example/worker:1.34.1"));

        assertThat(cluster.upgrade(upgrade).hasMoreSteps()).isTrue();
        assertThat(cluster.awaitReady(PATIENCE).settled()).isTrue();

        assertThat(versions(cluster)).containsOnly("v1.34.1");
        assertThat(lab.hosts.microvms())
                .filteredOn(vm -> vm.spec().toString().contains("worker:1.34.1"))
                .hasSize(2);
        assertThat(cluster.upgrade(upgrade).changes()).isEmpty();
    }

    @Test
    void secondUpgradeWaitsForTheFirstAndOverridesItsRemainingSteps() {
        lab.running(LAB);
        lab.simulation.hold();
        ClusterHandle first = lab.clusters.apply(at("v1.34.1", LAB));
        ClusterHandle second = lab.clusters.apply(at("v1.35.0", LAB));
        assertThat(second.lastStep().laterChanges())
                .extracting(Change::name)
                .containsExactly("lab-control-plane", "lab-general");
        lab.simulation.resume();

        assertThat(first.awaitRunning(PATIENCE).pendingSteps()).hasSize(2);
        assertThat(versions(first)).endsWith("v1.33.4");
        second.awaitRunning(PATIENCE);
        assertThat(versions(second)).containsOnly("v1.35.0");
    }

    @Test
    void refusesUpgradesThatCannotWork() {
        ClusterHandle cluster = lab.running(LAB);
        lab.server.clearRequests();
        Map<String, Runnable> attempts = Map.of(
                "cannot be downgraded", () -> lab.clusters.apply(at("v1.33.3", LAB)),
                "go to v1.34 first", () -> cluster.upgrade(Upgrade.of("v1.35.0", image("v1.35.0"))),
                "root image", () -> cluster.upgrade(TO_1_34.withRootImage(image("v1.33.4"))),
                "rootVolume.image", () -> cluster.upgrade(TO_1_34.withRootImage("https://registry.example/x:1")),
                "is not a version", () -> cluster.upgrade(TO_1_34.withKubernetesVersion("latest")));

        attempts.forEach((why, attempt) -> assertThatThrownBy(attempt::run)
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining(why));
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void waitOutlastsBrokenWatchesAndEndsWhenTheClusterIsDeleted() {
        lab.simulation.hold();
        ClusterHandle cluster = lab.clusters.apply(LAB);
        CompletableFuture<ClusterStatus> wait = inBackground(() -> cluster.awaitRunning(PATIENCE));
        eventually(() -> assertThat(lab.server.requests())
                .anyMatch(request ->
                        request.verb().equals("watch") && request.kind().equals("Cluster")));

        lab.server.faults().add(Fault.status(503).onVerb("watch").times(2));
        lab.server.faults().expireHistory();
        lab.all(Kind.CLUSTER).inNamespace("default").delete("lab");

        assertThatThrownBy(wait::join)
                .hasCauseInstanceOf(WaitFailedException.class)
                .hasMessageContaining("it was deleted");
    }

    private static List<String> versions(ClusterHandle cluster) {
        return cluster.describe().machines().stream()
                .map(machine -> machine.kubernetesVersion().orElseThrow())
                .toList();
    }
}
