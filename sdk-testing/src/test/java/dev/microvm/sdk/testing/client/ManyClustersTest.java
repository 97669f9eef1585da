package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.Leaks;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a service that holds many clusters needs. The benchmarks have the same at full size. */
class ManyClustersTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA2);

    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean confined;

    @AutoClose
    private final MicrovmClient client = MicrovmClient.builder()
            .apiClient(new ApiClient(new OkHttpClient.Builder()
                            .addInterceptor(this::intercept)
                            .build())
                    .setBasePath(lab.server.url().toString()))
            .build();

    private Response intercept(Interceptor.Chain chain) throws IOException {
        HttpUrl url = chain.request().url();
        if (confined && url.pathSize() == 4 && url.encodedPath().startsWith("/apis/")) {
            return new Response.Builder()
                    .request(chain.request())
                    .protocol(Protocol.HTTP_1_1)
                    .code(403)
                    .message("")
                    .body(ResponseBody.create("", null))
                    .build();
        }
        Response response = chain.proceed(chain.request());
        bytes.addAndGet(Math.max(0, response.body().contentLength()));
        return response;
    }

    private static ClusterBlueprint cluster(int number) {
        return Labs.SMALL.withName("c" + number).withControlPlaneEndpoint("192.0.2." + (10 + number));
    }

    private Map<String, Long> costs() {
        ClusterHandle cluster = client.clusters().named("c0");
        Map<String, Runnable> calls = Map.of(
                "status", cluster::status,
                "describe", cluster::describe,
                "diagnose", cluster::diagnose,
                "scale", () -> cluster.scale("general", 1),
                "plan", () -> client.clusters().plan(cluster(0)));
        Map<String, Long> costs = new TreeMap<>();
        calls.forEach((name, call) -> {
            bytes.set(0);
            call.run();
            costs.put(name, bytes.get());
        });
        return costs;
    }

    private int requestsOfStatuses() {
        lab.server.clearRequests();
        List<ClusterStatus> statuses = client.clusters().statuses();
        int requests = lab.server.requests().size();
        assertThat(statuses)
                .isEqualTo(client.clusters().list().stream()
                        .map(ClusterHandle::status)
                        .toList());
        return requests;
    }

    @Test
    void aCallOnOneClusterCostsTheSameAmongMany() {
        lab.running(cluster(0));
        Labs.settle(lab.environment);
        Map<String, Long> alone = costs();
        int requests = requestsOfStatuses();

        IntStream.range(1, 8).forEach(number -> Labs.write(lab.environment, cluster(number)));
        Labs.settle(lab.environment);

        costs().forEach((call, cost) -> assertThat(cost).as(call).isCloseTo(alone.get(call), withinPercentage(3)));
        assertThat(requestsOfStatuses()).isEqualTo(requests);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitsInManyNamespacesShareAFewThreads(boolean withoutClusterWideRights) {
        confined = withoutClusterWideRights;
        lab.simulation.hold();
        List<ClusterHandle> clusters = IntStream.range(0, 12)
                .mapToObj(number -> lab.clusters.apply(cluster(number).withNamespace("n" + number)))
                .map(cluster ->
                        client.clusters().inNamespace(cluster.namespace()).named(cluster.name()))
                .toList();
        Set<Thread> before = Leaks.clientThreads();
        int watches = lab.server.faults().openWatches();

        List<CompletableFuture<ClusterStatus>> waits =
                clusters.stream().map(cluster -> cluster.whenReady(PATIENCE)).toList();
        eventually(() -> assertThat(lab.server.faults().openWatches() - watches).isBetween(confined ? 12 : 6, 12));
        assertThat(Leaks.clientThreadsSince(before)).hasSizeLessThan(40);
        lab.simulation.resume();

        waits.forEach(wait -> assertThat(wait.join().ready()).isTrue());
        eventually(() -> assertThat(lab.server.faults().openWatches()).isEqualTo(watches));
    }

    @Test
    void futuresTakeTheStepsOfAnUpgradeAndOfADeletion() {
        ClusterBlueprint blueprint = cluster(0).withNamespace("own");
        lab.clusters.apply(blueprint).whenReady(PATIENCE).join();

        ClusterHandle cluster = lab.clusters.apply(Labs.at("v1.34.1", blueprint));
        assertThat(cluster.hasMoreSteps()).isTrue();
        assertThat(cluster.whenRunning(PATIENCE).join().pendingSteps()).isEmpty();
        assertThat(cluster.describe().machines())
                .allMatch(machine -> machine.kubernetesVersion().orElseThrow().equals("v1.34.1"));

        cluster.delete();
        assertThat(cluster.whenDeleted(PATIENCE).join().phase()).isEqualTo(ClusterPhase.ABSENT);
        lab.assertNothingIsLeft();
        assertThat(lab.client.resources(ResourceTypes.NAMESPACE).find("own")).isEmpty();
    }

    @Test
    void aFutureFailsWithWhatTheWaitWouldThrow() {
        lab.simulation.hold();
        ClusterHandle cluster = client.clusters().apply(cluster(0));

        assertThatThrownBy(client.clusters().named("absent").whenReady(PATIENCE)::join)
                .hasCauseInstanceOf(NotFoundException.class);
        assertThatThrownBy(cluster.whenReady(Duration.ofMillis(50))::join)
                .cause()
                .isInstanceOfSatisfying(
                        ClusterTimeoutException.class,
                        timeout -> assertThat(timeout.diagnosis()).isPresent());
        CompletableFuture<ClusterStatus> unfinished = cluster.whenReady(PATIENCE);
        client.close();
        assertThatThrownBy(unfinished::join).hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void cancellingAFutureFreesItsWatchesAndTakesNoFurtherStep() {
        lab.running(cluster(0));
        lab.simulation.hold();
        ClusterHandle cluster = client.clusters().apply(Labs.at("v1.34.1", cluster(0)));
        Set<Thread> before = Leaks.clientThreads();
        Supplier<List<String>> watches = () -> Leaks.clientThreadsSince(before).stream()
                .filter(name -> name.contains("watch"))
                .toList();
        CompletableFuture<ClusterStatus> wait = cluster.whenRunning(PATIENCE);
        eventually(() -> assertThat(watches.get()).hasSize(6));

        wait.cancel(true);

        eventually(() -> assertThat(watches.get()).isEmpty());
        lab.simulation.resume();
        Labs.settle(lab.environment);
        assertThat(cluster.hasMoreSteps()).isTrue();
    }

    @Test
    void whatDependsOnAFutureMayWaitForOthers() {
        lab.simulation.hold();
        ClusterHandle cluster = lab.clusters.apply(cluster(0));
        CountDownLatch allInside = new CountDownLatch(12);
        List<CompletableFuture<ClusterStatus>> waits = Stream.generate(() -> cluster.whenRunning(PATIENCE)
                        .thenApply(running -> {
                            allInside.countDown();
                            eventually(() -> assertThat(allInside.getCount()).isZero());
                            return cluster.whenReady(PATIENCE).join();
                        }))
                .limit(12)
                .toList();
        lab.simulation.resume();

        waits.forEach(wait -> assertThat(wait.join().ready()).isTrue());
    }

    @Test
    void aWatchFollowsEachClusterToItsEnd() {
        ClusterHandle first = lab.running(cluster(0));
        Labs.settle(lab.environment);
        List<ClusterStatus> here = new CopyOnWriteArrayList<>();
        Map<String, ClusterStatus> everywhere = new ConcurrentHashMap<>();
        try (Watch watch = client.clusters().watch(here::add);
                Watch wide = client.clusters().watchInAllNamespaces(status -> everywhere.put(status.name(), status))) {
            assertThat(here).containsExactly(first.status());

            ClusterHandle second = lab.running(cluster(1).withNamespace("other"));
            eventually(() -> assertThat(everywhere.get("c1")).isEqualTo(second.status()));
            assertThat(here).hasSize(1);

            lab.simulation.hold();
            second.scaleControlPlane(3);
            eventually(() ->
                    assertThat(everywhere.get("c1").controlPlane().desired()).isEqualTo(3));
            lab.simulation.resume();

            first.delete();
            eventually(() ->
                    assertThat(here).last().extracting(ClusterStatus::phase).isEqualTo(ClusterPhase.ABSENT));
            assertThat(watch.failure().or(wide::failure)).isEmpty();
        }
    }

    @Test
    void aWatchWithoutItsRightsFailsAtOnce() {
        confined = true;

        assertThatThrownBy(() -> client.clusters().watchInAllNamespaces(status -> {}))
                .isInstanceOf(ForbiddenException.class);
    }
}
