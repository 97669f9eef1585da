package dev.microvm.sdk.testing;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class ParallelTestsTest {
    private static final String PARALLEL = "junit.jupiter.execution.parallel.";
    private static final int TESTS = 4;

    @Test
    void testsThatRunAtOnceWithTheSameNamesDoNotDisturbEachOther() {
        SummaryGeneratingListener results = new SummaryGeneratingListener();

        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(Neighbours.class))
                                .filters(EngineFilter.includeEngines("junit-jupiter"))
                                .configurationParameter(PARALLEL + "enabled", "true")
                                .configurationParameter(PARALLEL + "mode.default", "concurrent")
                                .configurationParameter(PARALLEL + "config.strategy", "fixed")
                                .configurationParameter(PARALLEL + "config.fixed.parallelism", "" + 2 * TESTS)
                                .build(),
                        results);

        assertThat(results.getSummary().getFailures())
                .map(TestExecutionSummary.Failure::getException)
                .isEmpty();
        assertThat(results.getSummary().getTestsSucceededCount()).isEqualTo(TESTS);
    }

    /** Every test has the cluster "lab" on the same host. One breaks all that it has and ends while the others go on. */
    @MicrovmTest
    @EnabledIf("runsInParallel")
    static class Neighbours {
        private static final CyclicBarrier TOGETHER = new CyclicBarrier(TESTS);
        private static final CompletableFuture<FakeEnvironment> BROKEN = new CompletableFuture<>();

        static boolean runsInParallel(ExtensionContext context) {
            return context.getConfigurationParameter(PARALLEL + "config.fixed.parallelism")
                    .isPresent();
        }

        private static ClusterHandle startTogether(MicrovmClient client, int workers) throws Exception {
            TOGETHER.await(PATIENCE.toSeconds(), SECONDS);
            ClusterHandle cluster =
                    client.clusters().apply(Labs.SMALL.withWorkerPools(WorkerPool.of("general", workers)));
            cluster.awaitRunning(PATIENCE);
            TOGETHER.await(PATIENCE.toSeconds(), SECONDS);
            return cluster;
        }

        @Test
        void breaksItsOwnEnvironment(FakeEnvironment fake, MicrovmClient client) throws Exception {
            ClusterHandle cluster = startTogether(client, 1);
            fake.hosts().host(HOST_A).takeDown();
            fake.simulation().hold();
            fake.apiServer().faults().add(Fault.status(403).always().includingUnobserved());

            assertThatThrownBy(cluster::status).isInstanceOf(ForbiddenException.class);
            BROKEN.complete(fake);
        }

        @ParameterizedTest
        @ValueSource(ints = {1, 2, 3})
        void seesOnlyItsOwnEnvironment(int workers, FakeEnvironment fake, MicrovmClient client) throws Exception {
            ClusterHandle cluster = startTogether(client, workers);
            MicrovmClient neighbour = BROKEN.get(PATIENCE.toSeconds(), SECONDS).client();
            Eventually.eventually(() ->
                    assertThatThrownBy(() -> neighbour.clusters().list()).isInstanceOf(IllegalStateException.class));

            assertThat(fake.hosts().microvms()).hasSize(1 + workers);
            cluster.scale("general", workers + 1);
            assertThat(cluster.awaitRunning(PATIENCE).workers().running()).isEqualTo(workers + 1);
            assertThat(fake.hosts().microvms()).hasSize(2 + workers);
        }
    }
}
