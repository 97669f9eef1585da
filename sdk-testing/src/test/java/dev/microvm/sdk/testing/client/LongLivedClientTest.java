package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Eventually.inBackground;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Leaks.openFiles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.Fault;
import dev.microvm.sdk.testing.apiserver.Faults;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Counts the whole JVM's threads and sockets, so no other test may run beside it. */
@Isolated
class LongLivedClientTest {
    @AutoClose
    private final FakeApiServer server = FakeApiServer.start();

    @AutoClose
    private final MicrovmClient writer = MicrovmClient.builder()
            .kubeconfigText(server.unobservedKubeconfig())
            .build();

    private final Resources<Unstructured> maps = writer.resources(ResourceTypes.CONFIG_MAP);

    private MicrovmClient.Builder observed() {
        return MicrovmClient.builder().server(server.url());
    }

    private static Unstructured map(String name) {
        return Unstructured.of(ResourceTypes.CONFIG_MAP, name);
    }

    @Test
    void cacheEqualsTheServerAfterTenThousandWritesAmidFaults() {
        Faults faults = server.faults();
        List<Runnable> mischief = List.of(
                () -> {},
                () -> faults.add(Fault.status(500).onVerb("watch")),
                () -> faults.add(Fault.cutAfterServing().onVerb("list")),
                () -> faults.add(Fault.status(403)),
                () -> faults.add(Fault.cutBeforeServing()));
        Random random = new Random(7);
        List<Call> calls = new CopyOnWriteArrayList<>();
        try (MicrovmClient client = observed().callListener(calls::add).build();
                Churn churn = new Churn(7, writer, client)) {
            for (int round = 0; round < 40; round++) {
                eventually(() -> assertThat(faults.openWatches()).isOne());
                churn.write(125);
                // The writes made during the silence reach the cache only by its resuming or listing again.
                faults.silenceWatches();
                churn.write(125);
                mischief.get(random.nextInt(mischief.size())).run();
                if (random.nextBoolean()) {
                    faults.expireHistory();
                }
                faults.dropWatches();
            }
            churn.assertCacheCatchesUp();
        }
        assertThat(calls)
                .filteredOn(call -> call.verb().equals("list") && call.succeeded())
                .hasSizeGreaterThan(10);
        assertThat(calls).filteredOn(call -> !call.succeeded()).hasSizeGreaterThan(10);
    }

    @Test
    void cacheNoticesAConnectionThatStaysSilent() {
        try (MicrovmClient client =
                        observed().watchRenewal(Duration.ofSeconds(1)).build();
                Churn churn = new Churn(11, writer, client)) {
            eventually(() -> assertThat(server.faults().openWatches()).isOne());
            server.faults().silenceWatches();

            churn.write(50);

            churn.assertCacheCatchesUp();
        }
    }

    @Test
    void sixteenThreadsEditingOneObjectLoseNoUpdate() {
        maps.create(map("counter").withLabel("count", "0"));
        Supplier<Boolean> addTwenty = () -> {
            for (int i = 0; i < 20; i++) {
                maps.edit(
                        "counter",
                        map -> map.withLabel(
                                "count", "" + (Integer.parseInt(map.labels().get("count")) + 1)));
            }
            return true;
        };

        Stream.generate(() -> inBackground(addTwenty)).limit(16).toList().forEach(CompletableFuture::join);

        assertThat(maps.get("counter").labels()).containsEntry("count", "320");
    }

    @Test
    void twoHundredWaitsShareOneWatch() {
        try (MicrovmClient client = observed().build()) {
            Resources<Unstructured> watched = client.resources(ResourceTypes.CONFIG_MAP);
            List<CompletableFuture<Unstructured>> waits = IntStream.range(0, 200)
                    .mapToObj(i -> inBackground(() -> watched.await("map-" + i, Conditions.exists(), PATIENCE)))
                    .toList();
            // Each wait reads once for itself, and the shared watch once for all.
            eventually(() -> assertThat(server.requests())
                    .filteredOn(request -> request.verb().equals("list"))
                    .hasSize(201));
            eventually(() -> assertThat(server.faults().openWatches()).isOne());

            for (int i = 0; i < 200; i++) {
                maps.create(map("map-" + i));
                assertThat(waits.get(i).join().name()).isEqualTo("map-" + i);
            }
            assertThat(server.requests())
                    .filteredOn(request -> request.verb().equals("watch"))
                    .hasSize(1);
        }
    }

    @Test
    void thousandClientsLeaveNothingBehind() {
        maps.create(map("a"));
        startAndClose();
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        long files = openFiles();

        List<WeakReference<Object>> remains =
                Stream.generate(this::startAndClose).limit(1000).toList();

        eventually(() -> {
            assertThat(server.faults().openWatches()).isZero();
            assertThat(openFiles()).isLessThanOrEqualTo(files);
            // OkHttp's few threads serve the whole JVM, are daemons, and end after a minute without work.
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !threads.contains(thread))
                    .hasSizeLessThan(10)
                    .allMatch(thread -> thread.isDaemon() && !thread.getName().startsWith("microvm-watch"));
            System.gc();
            assertThat(remains).filteredOn(reference -> reference.get() != null).isEmpty();
        });
    }

    /** Returns a reference to something that every part of the client holds on to. The cache is left for it to close. */
    private WeakReference<Object> startAndClose() {
        List<String> warnings = new ArrayList<>();
        try (MicrovmClient client = observed().warningListener(warnings::add).build()) {
            Cache<Unstructured> cache =
                    client.resources(ResourceTypes.CONFIG_MAP).cache();
            assertThat(cache.list())
                    .containsExactly(client.resources(ResourceTypes.CONFIG_MAP).get("a"));
        }
        return new WeakReference<>(warnings);
    }
}
