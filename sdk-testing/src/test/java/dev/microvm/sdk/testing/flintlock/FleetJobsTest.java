package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Eventually.inBackground;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.ReapOptions;
import dev.microvm.sdk.flintlock.ReapResult;
import dev.microvm.sdk.flintlock.RunningCommand;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FleetJobsTest {
    private static final String A = "a.example:9090";
    private static final String B = "b.example:9090";
    private static final HostCapacity THREE = HostCapacity.of(6, 8192);

    @AutoClose
    private final FakeHosts hosts = FakeHosts.create();

    private final FlintlockFleet fleet = FlintlockFleet.create(hosts.connector());

    @BeforeEach
    void addHosts() {
        fleet.setHosts(List.of(HostAccess.ofPlaintext(A), HostAccess.ofPlaintext(B)));
    }

    @AfterEach
    void close() {
        fleet.close();
    }

    private List<String> launch(int count) {
        return Stream.generate(() -> fleet.launch(SPEC, PATIENCE).endpoint())
                .limit(count)
                .toList();
    }

    @Test
    void takesTheHostWithTheMostRoomAndWaitsWhenThereIsNone() {
        fleet.setCapacity(A, HostCapacity.of(64, 2048));
        fleet.setCapacity(B, THREE);
        fleet.client(A).create(SPEC.withNamespace("other"));
        RunningMicrovm first = fleet.launch(SPEC, PATIENCE);
        assertThat(first.endpoint()).isEqualTo(B);
        assertThat(launch(3)).containsExactlyInAnyOrder(B, B, A);

        assertThat(failureOf(() -> fleet.launch(SPEC, Duration.ofMillis(300))))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContainingAll(
                        "2 vCPUs and 1024 MiB free for ci/vm", B + " uses 6 vCPUs and 3072 MiB, of 6 vCPUs");

        CompletableFuture<List<String>> waiting = inBackground(() -> launch(1));
        first.close();
        assertThat(waiting.join()).containsExactly(B);
    }

    @Test
    void withoutCapacitiesItTakesTheLeastUsed() {
        fleet.client(A).create(SPEC.withMemoryMb(2560));

        assertThat(launch(4)).containsExactly(B, B, B, A);
    }

    static Stream<Consumer<FakeFlintlock>> unusable() {
        return Stream.of(
                FakeFlintlock::takeDown,
                FakeFlintlock::stall,
                FakeFlintlock::actAsOldRelease,
                host -> host.requireToken("other"),
                host -> host.disableProvider(VmProvider.FIRECRACKER));
    }

    @ParameterizedTest
    @MethodSource("unusable")
    void skipsAHostThatCreatesNothing(Consumer<FakeFlintlock> fault) {
        fault.accept(hosts.host(A));

        assertThat(launch(3)).containsOnly(B);
    }

    @Test
    void triesNoOtherHostAfterACreateThatMayHaveHappened() {
        hosts.host(A).onChange(vm -> hosts.host(A).takeDown());
        try (FlintlockFleet quick = FlintlockFleet.create(access -> hosts.host(access.endpoint())
                .clientBuilder(access)
                .timeout(Duration.ofSeconds(1))
                .build())) {
            quick.setHosts(List.of(HostAccess.ofPlaintext(A), HostAccess.ofPlaintext(B)));

            assertThat(failureOf(() -> quick.launch(SPEC, PATIENCE))).isInstanceOf(OutcomeUnknownException.class);
            assertThat(hosts.host(B).microvms()).isEmpty();
        }
    }

    @Test
    void whatEveryHostRefusesIsThrownAtOnce() {
        Stream.of(A, B).map(hosts::host).forEach(FakeFlintlock::actAsOldRelease);

        assertThat(failureOf(() -> fleet.launch(SPEC, Duration.ofHours(1))).reason())
                .isEqualTo(Reason.UNSUPPORTED);
    }

    @Test
    void jobsOutlastARotatedTokenARemovedHostAndAClosedClient() throws IOException {
        hosts.host(A)
                .onExec(
                        command -> command.program().equals("cat"),
                        process -> process.stdin().read() + 1);
        RunningMicrovm vm = fleet.launch(SPEC, PATIENCE);
        RunningCommand cat = vm.start(Command.of("cat"));

        fleet.addHost(HostAccess.ofPlaintext(A).withToken("new"));
        hosts.host(A).requireToken("new");
        fleet.client(A).close();
        assertThat(fleet.list().failures()).isEmpty();
        fleet.removeHost(A);

        cat.stdin().close();
        assertThat(cat.await(OutputStream.nullOutputStream(), OutputStream.nullOutputStream())
                        .exitCode())
                .isZero();
        vm.close();
        assertThat(hosts.microvms()).isEmpty();
    }

    @Test
    void stalledHostsTakeNoThreadEach() {
        List<HostAccess> many = IntStream.range(0, 500)
                .mapToObj(i -> HostAccess.ofPlaintext("h" + i + ".example:9090"))
                .toList();
        many.forEach(access -> hosts.host(access.endpoint()).stall());
        try (FlintlockFleet large = FlintlockFleet.create(access -> hosts.host(access.endpoint())
                .clientBuilder(access)
                .timeout(Duration.ofSeconds(1))
                .build())) {
            large.setHosts(many);
            long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

            assertThat(large.list().failures()).hasSize(500);
            assertThat(large.probe().failures()).hasSize(500);

            assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
                    .isLessThan(20);
        }
    }

    @Test
    void reapTakesOnlyOldJobsOfItsNamespace() {
        try (FakeEnvironment fake = FakeEnvironment.start();
                FlintlockFleet own = FlintlockFleet.create(fake.hosts().connector())) {
            fake.client().clusters().apply(Labs.SMALL.withNamespace("ci")).awaitRunning(PATIENCE);
            own.setHosts(List.of(HostAccess.ofPlaintext(Labs.HOST_A), HostAccess.ofPlaintext(B)));
            FlintlockClient host = own.client(Labs.HOST_A);
            String old = host.create(SPEC).uid();
            host.create(SPEC.withNamespace("ci2"));
            fake.hosts().host(Labs.HOST_A).advanceClock(Duration.ofHours(1));
            host.create(SPEC.withId("young"));
            fake.hosts().host(B).takeDown();
            assertThat(own.reap("ci", Duration.ofMinutes(30)).deleted()).isEmpty();

            ReapResult dry = own.reap(
                    "ci", Duration.ZERO, ReapOptions.builder().dryRun(true).build());
            assertThat(fake.hosts().microvms()).hasSize(5);
            ReapResult result = own.reap("ci", Duration.ZERO);

            assertThat(result.deleted()).isEqualTo(dry.deleted()).containsOnlyKeys(Labs.HOST_A);
            assertThat(result.deleted().get(Labs.HOST_A)).map(Microvm::uid).containsExactly(old);
            assertThat(result.failures()).containsOnlyKeys(B);
            assertThat(fake.hosts().microvms()).hasSize(4);
        }
    }

    @Test
    void aThousandJobsAmidFaultsLeaveNothingAndOverfillNoHost() {
        List<String> endpoints =
                IntStream.range(0, 10).mapToObj(i -> "h" + i + ".example:9090").toList();
        Set<String> overfilled = ConcurrentHashMap.newKeySet();
        Map<String, AtomicInteger> outcomes = new ConcurrentHashMap<>();
        try (FlintlockFleet jobs = FlintlockFleet.create(access -> hosts.host(access.endpoint())
                .clientBuilder(access)
                .timeout(Duration.ofSeconds(2))
                .build())) {
            for (String endpoint : endpoints) {
                FakeFlintlock host = hosts.host(endpoint)
                        .loseRepliesAtRandom(0.05, endpoint.hashCode())
                        .onExec("make", CommandResult.of(0, ""));
                host.onChange(vm -> {
                    if (host.microvms().size() > 8) {
                        overfilled.add(endpoint);
                    }
                });
                jobs.addHost(host.access());
                jobs.setCapacity(endpoint, HostCapacity.of(16, 16_384));
            }

            Specs.inParallel(1000, job -> {
                Random random = new Random(18_000 + job * 7919L);
                FakeFlintlock host = hosts.host(endpoints.get(random.nextInt(endpoints.size())));
                boolean takesDown = random.nextInt(50) == 0;
                if (takesDown) {
                    host.takeDown();
                } else if (random.nextInt(25) == 0) {
                    synchronized (host) {
                        jobs.addHost(host.requireToken("token-" + job).access());
                    }
                }
                String outcome = runJob(jobs, job, random);
                if (takesDown) {
                    host.bringUp();
                }
                return outcomes.computeIfAbsent(outcome, unused -> new AtomicInteger())
                        .incrementAndGet();
            });
            int left = hosts.microvms().size();
            hosts.all().forEach(host -> host.loseRepliesAtRandom(0, 0));

            assertThat(jobs.reap("ci", Duration.ZERO).failures()).isEmpty();

            assertThat(hosts.microvms()).isEmpty();
            assertThat(overfilled).isEmpty();
            assertThat(outcomes)
                    .containsKeys("abandoned", "Interrupted", "OutcomeUnknown")
                    .doesNotContainKey("WaitTimeout");
            assertThat(outcomes.get("done")).hasValueGreaterThan(750);
            assertThat(left).isGreaterThanOrEqualTo(outcomes.get("abandoned").get());
        }
    }

    private static String runJob(FlintlockFleet fleet, int job, Random random) {
        int fate = random.nextInt(100);
        try {
            if (fate < 3) {
                Thread.currentThread().interrupt();
            }
            RunningMicrovm vm = fleet.launch(SPEC.withId("job-" + job), PATIENCE);
            if (fate >= 97) {
                return "abandoned";
            }
            try (vm) {
                if (fate < 8) {
                    Thread.currentThread().interrupt();
                }
                vm.exec(Command.of("make"));
            }
            return "done";
        } catch (MicrovmException e) {
            return e.reason().value();
        } finally {
            boolean unused = Thread.interrupted();
        }
    }
}
