package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.ReleasedProgram.FIRST;
import static dev.microvm.sdk.testing.client.ReleasedProgram.NEWER;
import static dev.microvm.sdk.testing.client.ReleasedProgram.UPGRADE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the current client can manage a cluster that the last release's client created. */
@EnabledIfSystemProperty(named = "api.baseline", matches = ".+", disabledReason = "It needs the last release's jars")
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class StoredByReleaseTest {
    private static URLClassLoader release;

    @AutoClose
    private final Rig lab;

    private final Clusters clusters;
    private final ClusterHandle cluster;

    StoredByReleaseTest(String version) throws Exception {
        lab = new Rig(ClusterApiVersion.of(version));
        clusters = lab.clusters.inNamespace("team");
        cluster = clusters.named("lab");
        releaseCalls("create");
    }

    @BeforeAll
    static void loadRelease() throws IOException {
        List<URL> path = new ArrayList<>();
        for (File jar : new File(System.getProperty("api.baseline")).listFiles()) {
            path.add(jar.toURI().toURL());
        }
        path.add(ReleasedProgram.class.getProtectionDomain().getCodeSource().getLocation());
        release = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    @AfterAll
    static void closeRelease() throws IOException {
        release.close();
    }

    @Test
    void runningClusterKeepsEveryMachine() {
        List<String> before = machinesAt("v1.33.4");

        finish(clusters.apply(FIRST));

        assertThat(machinesAt("v1.33.4")).hasSize(4).isEqualTo(before);
        assertThat(clusters.plan(FIRST).changes()).isEmpty();
    }

    @Test
    void poolThatTheReleaseWroteIsStillPruned() {
        finish(clusters.apply(FIRST.withWorkerPools(WorkerPool.of("general", 2))));

        assertThat(cluster.status().pools()).hasSize(1);
        assertThat(machinesAt("v1.33.4")).hasSize(3);
    }

    @Test
    void halfAppliedUpgradeKeepsItsNewControlPlane() throws Exception {
        releaseCalls("apply newer");
        List<String> upgraded = machinesAt("v1.34.1");
        assertThat(upgraded).hasSize(1);
        assertThat(cluster.hasMoreSteps()).isTrue();

        finish(clusters.apply(NEWER));

        assertThat(machinesAt("v1.34.1")).hasSize(4).containsAll(upgraded);
    }

    @Test
    void halfDoneUpgradeKeepsItsNewControlPlane() throws Exception {
        releaseCalls("upgrade");
        List<String> upgraded = machinesAt("v1.34.1");
        assertThat(upgraded).hasSize(1);
        assertThat(cluster.hasMoreSteps()).isTrue();

        cluster.upgrade(UPGRADE);
        finish(cluster);

        assertThat(machinesAt("v1.34.1")).hasSize(4).containsAll(upgraded);
    }

    @Test
    void halfDeletedClusterGoesEntirely() throws Exception {
        releaseCalls("delete");
        assertThat(lab.objects()).isNotEmpty();

        cluster.awaitDeleted(PATIENCE);

        lab.assertNothingIsLeft();
        assertThat(lab.client.resources(ResourceTypes.NAMESPACE).find("team")).isEmpty();
    }

    @SuppressWarnings("unchecked")
    private void releaseCalls(String call) throws Exception {
        Object program = release.loadClass(ReleasedProgram.class.getName())
                .getConstructor()
                .newInstance();
        ((BiConsumer<String, String>) program).accept(lab.server.kubeconfig(), call);
        lab.simulation.awaitIdle(PATIENCE);
    }

    private void finish(ClusterHandle handle) {
        handle.awaitReady(PATIENCE);
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(handle.hasMoreSteps()).isFalse();
    }

    private List<String> machinesAt(String version) {
        return cluster.describe().machines().stream()
                .filter(machine -> machine.kubernetesVersion().orElseThrow().equals(version))
                .map(MachineDescription::name)
                .toList();
    }
}
