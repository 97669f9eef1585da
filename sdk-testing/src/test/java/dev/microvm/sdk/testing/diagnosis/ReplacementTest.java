package dev.microvm.sdk.testing.diagnosis;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.lifecycle.wait.Progress;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.RbacTable;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What status and the waits say while machines are replaced, by a rollout or for a health check. */
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class ReplacementTest {
    private static final String POOL = "lab-general";

    @AutoClose
    private final ReadyCluster lab;

    private final Layout layout;

    ReplacementTest(String version) {
        lab = new ReadyCluster(version);
        layout = lab.worker.layout();
    }

    @Test
    void aRolloutAfterLastsUntilTheMachinesAreReplacedAndEachLineIsTrueAndComesOnce() {
        lab.after(Duration.ofMinutes(1));
        for (Kind kind : List.of(Kind.DEPLOYMENT, Kind.CONTROL_PLANE)) {
            boolean isPool = kind == Kind.DEPLOYMENT;
            String old = (isPool ? lab.worker : Labs.leaders(lab.fake).get(0)).name();
            lab.fake.simulation().hold();
            rolloutAfter(kind, now().minusSeconds(5));
            List<String> lines = new ArrayList<>();
            Progress progress = new Progress(status -> lines.add(status.toString()));

            for (ClusterStatus status = lab.cluster.status(); !status.settled(); status = lab.cluster.status()) {
                if ((isPool ? status.workers() : status.controlPlane()).running() == 1 && isRunning(old)) {
                    assertThat(status.toString())
                            .contains((isPool ? "workers" : "control plane") + " 1/1 running (0 up to date");
                }
                progress.accept(status);
                assertThat(lab.fake.simulation().step()).isTrue();
            }

            assertThat(Labs.all(lab.fake, Kind.MACHINE))
                    .extracting(CapiObject::name)
                    .hasSize(2)
                    .doesNotContain(old);
            assertThat(lines).doesNotHaveDuplicates().allMatch(line -> line.startsWith("Upgrading"));
        }
    }

    @Test
    void eitherCounterAloneKeepsAWaitGoing() {
        for (ApiField counter : List.of(StatusField.LEGACY_UPDATED_REPLICAS, StatusField.UP_TO_DATE_REPLICAS)) {
            lab.report(Kind.DEPLOYMENT, POOL, counter, 0);
            lab.assertAwaitRunningGoesOn();
            lab.report(Kind.DEPLOYMENT, POOL, counter, 1);
            assertThat(lab.cluster.status().ready()).isTrue();
        }
    }

    @Test
    void aRolloutAfterThatReplacesNothingHoldsUpNoWait() {
        rolloutAfter(Kind.DEPLOYMENT, Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS));
        lab.assertRecovers();

        // Cluster API 1.10 keeps a MachineSet of that very second, and says this of it for ever.
        rolloutAfter(Kind.DEPLOYMENT, Labs.only(lab.fake, Kind.MACHINE_SET).created());
        settle(lab.fake);
        lab.report(Kind.DEPLOYMENT, POOL, StatusField.UP_TO_DATE_REPLICAS, 0);
        lab.reportCondition(
                Kind.MACHINE,
                lab.worker.name(),
                StatusField.CONDITIONS,
                "{type: UpToDate, status: 'False', reason: NotUpToDate, message: ''}");
        assertThat(lab.cluster.awaitReady(Duration.ZERO).workers().upToDate()).isOne();
    }

    @Test
    void aFailedWorkerThatAHealthCheckSelectsIsWaitedOut() {
        createHealthCheck(POOL, 600);
        failNewWorker();

        assertThat(RbacTable.CLUSTERS.check(lab.fake.apiServer(), "status", lab.cluster::status))
                .hasToString("Degraded: control plane 1/1 running, workers 1/2 running (1 failed)");
        assertThat(lab.assertOnlyCause(CauseCode.MICROVM_FAILED, "a MachineHealthCheck will have it replaced")
                        .stuck())
                .isFalse();

        // Without the right to the check, its verdict on the other worker shows that it is there.
        lab.forbid(Kind.HEALTH_CHECK);
        assertThat(lab.diagnose().notChecked()).containsExactly("MachineHealthChecks in default");
        ClusterStatus last = lab.cluster.awaitReady(PATIENCE, status -> {
            if (status.phase().equals(ClusterPhase.DEGRADED)) {
                lab.fake.apiServer().clock().advance(Duration.ofMinutes(11));
            }
        });
        assertThat(last.workers().ready()).isEqualTo(2);
    }

    @Test
    void aHealthCheckThatWillNotActDoesNotKeepAWaitGoing() {
        createHealthCheck("another-pool", 600);
        createHealthCheck(POOL, 0);
        CapiObject failed = failNewWorker();
        assertWaitFails();

        Labs.resources(lab.fake, Kind.HEALTH_CHECK).delete(POOL);
        createHealthCheck(POOL, 600);
        lab.assertAwaitRunningGoesOn();

        Labs.resources(lab.fake, Kind.MACHINE)
                .patch(
                        failed.name(),
                        Patch.merge(Tree.EMPTY.withAt("", "metadata", "annotations", Keys.SKIP_REMEDIATION)));
        assertWaitFails();
    }

    @Test
    void aHealthCheckThatIsOverItsLimitEndsTheWaitOnceItHasJudgedTheMachine() {
        createHealthCheck(POOL, 600);
        String limit = layout == Layout.V1BETA1
                ? "spec: {maxUnhealthy: 0}"
                : "spec: {remediation: {triggerIf: {unhealthyLessThanOrEqualTo: 0}}}";
        Labs.resources(lab.fake, Kind.HEALTH_CHECK).patch(POOL, Patch.merge(Yaml.readTree(limit)));
        failNewWorker();
        lab.assertAwaitRunningGoesOn();

        lab.after(Duration.ofMinutes(11));

        assertThatExceptionOfType(WaitFailedException.class).isThrownBy(() -> lab.cluster.awaitRunning(PATIENCE));
        assertThat(lab.diagnose().toString()).contains("nothing will replace it", "RemediationAllowed=False");
    }

    @Test
    void aFailedWorkerThatAScaleDownShouldTakeIsStuckOnlyByTheControllersDelay() {
        failNewWorker();
        lab.fake.simulation().hold();
        lab.cluster.scale("general", 1);

        assertThat(lab.diagnose().causes())
                .extracting(Cause::code, Cause::stuck)
                .containsExactly(
                        tuple(CauseCode.WAITING_FOR_CONTROLLERS, true), tuple(CauseCode.MICROVM_FAILED, false));
    }

    private void assertWaitFails() {
        assertThatExceptionOfType(WaitFailedException.class).isThrownBy(() -> lab.cluster.awaitRunning(PATIENCE));
        lab.assertOnlyCause(CauseCode.MICROVM_FAILED, "nothing will replace it");
    }

    private void createHealthCheck(String pool, int startupSeconds) {
        Tree check = Tree.from(
                        Unstructured.of(Kind.HEALTH_CHECK.type(layout), pool).toTree())
                .withAt("lab", "spec", "clusterName")
                .withAt(pool, "spec", "selector", "matchLabels", Keys.DEPLOYMENT_NAME);
        Labs.resources(lab.fake, Kind.HEALTH_CHECK)
                .create(Unstructured.fromTree(
                        HealthCheckField.STARTUP_TIMEOUT.in(check).setIn(check, layout.timeout(startupSeconds))));
    }

    private CapiObject failNewWorker() {
        FakeFlintlock host = lab.fake.hosts().host(HOST_A).holdCreates();
        lab.cluster.scale("general", 2);
        settle(lab.fake);
        CapiObject added = Labs.workers(lab.fake).stream()
                .filter(machine -> machine.nodeName().isEmpty())
                .findFirst()
                .orElseThrow();
        String providerId =
                lab.find(Kind.MICROVM_MACHINE, added.infrastructureName()).providerId();
        host.fail(providerId.substring(providerId.lastIndexOf('/') + 1));
        host.resume();
        settle(lab.fake);
        return added;
    }

    private void rolloutAfter(Kind kind, Instant time) {
        Tree patch = Tree.EMPTY.withAt(time.toString(), GroupField.ROLLOUT_AFTER.path(layout));
        Labs.resources(lab.fake, kind).patch(Labs.only(lab.fake, kind).name(), Patch.merge(patch));
    }

    private boolean isRunning(String machine) {
        return Labs.all(lab.fake, Kind.MACHINE).stream()
                .anyMatch(found -> found.name().equals(machine) && !found.isDeleting());
    }

    private Instant now() {
        return lab.fake.apiServer().clock().instant().truncatedTo(ChronoUnit.SECONDS);
    }
}
