package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.NodeSettings;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.Leaks;
import dev.microvm.sdk.testing.Relay;
import dev.microvm.sdk.testing.apiserver.RealApiServer;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What only a real kube-apiserver can show: its restart, HTTP/2, and its own idea of what an apply changes. */
@EnabledIfSystemProperty(named = "microvm.apiServer", matches = "real")
class RealServerClientTest {
    @AutoClose
    private static RealApiServer server;

    @BeforeAll
    static void start() {
        server = RealApiServer.builder()
                .release(ProviderRelease.V0_10_1)
                .clusterApi(ClusterApiVersion.V1BETA2)
                .start();
    }

    private static MicrovmClient.Builder connect() {
        return MicrovmClient.builder().kubeconfigText(server.kubeconfig());
    }

    @Test
    void aTimeoutOnHttp2LeadsToANewConnection() throws IOException {
        try (Relay relay = new Relay(server.url().getPort());
                MicrovmClient client = MicrovmClient.builder()
                        .kubeconfigText(relay.reroute(server.kubeconfig()))
                        .requestTimeout(Duration.ofSeconds(2))
                        .maxAttempts(2)
                        .build();
                Cache<Unstructured> keepsItInUse =
                        client.resources(ResourceTypes.NAMESPACE).cache()) {
            relay.silence();

            assertThat(client.resources(ResourceTypes.NAMESPACE).list()).hasSameSizeAs(keepsItInUse.list());
            assertThat(relay.accepted()).isEqualTo(2);
        }
    }

    @Test
    void aSoakThroughBrokenConnectionsAndRestartsLosesNothing() throws IOException {
        Random random = new Random(17);
        Set<Thread> before = Leaks.clientThreads();
        Map<String, ClusterStatus> told = new ConcurrentHashMap<>();
        List<Call> calls = new CopyOnWriteArrayList<>();
        try (Relay relay = new Relay(server.url().getPort());
                MicrovmClient writing = connect().namespace("soak").build();
                FakeHosts hosts = FakeHosts.create();
                Simulation simulation = Simulation.builder(writing, hosts).start();
                MicrovmClient watching = MicrovmClient.builder()
                        .kubeconfigText(relay.reroute(server.kubeconfig()))
                        .namespace("soak")
                        .requestTimeout(Duration.ofSeconds(3))
                        .watchRenewal(Duration.ofSeconds(2))
                        .callListener(calls::add)
                        .build()) {
            ClusterBlueprint blueprint = Labs.SMALL.withNamespace("soak").withControlPlaneEndpoint("192.0.2.99");
            writing.clusters().apply(blueprint).awaitReady(PATIENCE);
            watching.clusters().watch(status -> told.put(status.name(), status));
            Churn churn = new Churn(random.nextLong(), writing, watching);
            simulation.hold();
            CompletableFuture<ClusterStatus> upgraded =
                    watching.clusters().apply(at("v1.34.1", blueprint)).whenReady(PATIENCE.multipliedBy(3));
            List<Runnable> faults = List.of(relay::cut, relay::stall, relay::silence);
            for (int round = 0; round < 12; round++) {
                faults.get(random.nextInt(faults.size())).run();
                churn.write(40);
                if (round % 6 == 2) {
                    server.restart();
                    simulation.resume();
                }
                relay.resume();
                if (random.nextBoolean()) {
                    churn.assertCacheCatchesUp();
                }
            }

            churn.assertCacheCatchesUp();
            assertThat(upgraded.join().pendingSteps()).isEmpty();
            eventually(() -> assertThat(told.get("lab"))
                    .isEqualTo(writing.clusters().named("lab").status()));
            assertThat(calls).filteredOn(call -> !call.succeeded()).hasSizeGreaterThan(12);
            ClusterHandle cluster = watching.clusters().named("lab");
            eventually(() -> assertThatNoException().isThrownBy(cluster::delete));
            cluster.whenDeleted(PATIENCE).join();
        }
        eventually(() -> assertThat(Leaks.clientThreadsSince(before)).isEmpty());
    }

    @Test
    void aSecretThatTheServerCannotReadIsRefusedWithoutItsValues() {
        try (MicrovmClient client = connect().build()) {
            Resources<Unstructured> secrets = client.resources(ResourceTypes.SECRET);
            secrets.create(Unstructured.of(ResourceTypes.SECRET, "stored"));
            for (Object data : List.of(
                    Map.of("a", "hunter2!"),
                    Map.of("a", Map.of("b", "hunter2")),
                    Map.of("a", List.of("hunter2")),
                    "hunter2")) {
                Unstructured fresh =
                        Unstructured.of(ResourceTypes.SECRET, "fresh").with("data", data);
                List<ThrowingCallable> writes = List.of(
                        () -> secrets.create(fresh),
                        () -> secrets.apply(fresh),
                        () -> secrets.apply(fresh.withName("stored")),
                        () -> secrets.patch("stored", Patch.merge(Map.of("data", data))));
                writes.forEach(write -> assertThatThrownBy(write)
                        .isNotInstanceOf(OutcomeUnknownException.class)
                        .hasMessageContaining("data")
                        .hasMessageNotContaining("hunter2"));
            }
        }
    }

    @Test
    void kubeconfigLeadsToTheServersLoopbackAddress() {
        assertThat(server.url()).hasScheme("https").hasHost("127.0.0.1");
        assertThat(server.kubeconfig()).contains(server.url().toString());
    }

    @Test
    void absentObjectIsToldFromAnAbsentVersionOrKind() {
        try (MicrovmClient client = connect().build()) {
            Resources<Unstructured> served =
                    client.resources(ResourceType.of("cluster.x-k8s.io/v1beta2", "Cluster", "clusters"));
            assertThat(served.inNamespace("absent").find("a")).isEmpty();
            assertThat(served.delete("a")).isFalse();

            for (ResourceType<?> type : List.of(
                    ResourceType.of("cluster.x-k8s.io/v1beta1", "Cluster", "clusters"),
                    ResourceType.of("cluster.x-k8s.io/v1beta2", "Thing", "things"),
                    ResourceType.of("v1", "Thing", "things"))) {
                assertThatThrownBy(() -> client.resources(type).find("a")).isInstanceOf(NotFoundException.class);
                assertThatThrownBy(() -> client.resources(type).delete("a")).isInstanceOf(NotFoundException.class);
            }
        }
    }

    @Test
    void refusedPatchDoesNotQuoteTheSecret() {
        String encoded = "aHVudGVyMg==";
        try (MicrovmClient client = connect().build()) {
            Resources<Unstructured> secrets = client.resources(ResourceTypes.SECRET);
            secrets.create(Unstructured.of(ResourceTypes.SECRET, "kept").with("data", Map.of("key", encoded)));

            for (String field : List.of("immutable", "misspelt")) {
                InvalidException refusal = catchThrowableOfType(
                        InvalidException.class, () -> secrets.patch("kept", Patch.merge(Map.of(field, 1))));
                assertThat(refusal.getMessage() + refusal.violations())
                        .contains(field)
                        .doesNotContain(encoded);
            }
        }
    }

    @Test
    void applyConvergesAndDeleteTakesItsNamespace() {
        // The server escapes these characters in the Cluster's annotations, and the client does not.
        ClusterBlueprint first = withTokens(LAB, "!", "host-a")
                .withNamespace("edge")
                .withNode(NodeSettings.empty().withPreCommands("true && echo >/dev/null"));
        ClusterBlueprint second = at("v1.34.1", withTokens(first, "?", "host-a"));
        try (MicrovmClient client = connect().build();
                FakeHosts hosts = FakeHosts.create();
                Simulation simulation = Simulation.builder(client, hosts).start()) {
            ClusterHandle cluster = client.clusters().apply(first);
            cluster.awaitReady(PATIENCE);
            assertThat(client.clusters().plan(first).changes()).isEmpty();
            cluster.scale("general", 1);

            assertThat(client.clusters()
                            .apply(second)
                            .awaitReady(PATIENCE)
                            .workers()
                            .ready())
                    .isEqualTo(2);
            assertThat(client.clusters().plan(second).changes()).isEmpty();

            // An apply that comes while the garbage collector is at work is refused, and never loses an object to it.
            cluster.delete();
            eventually(() -> assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.ABSENT));
            eventually(() ->
                    assertThatNoException().isThrownBy(() -> client.clusters().apply(second)));
            cluster.awaitReady(PATIENCE);
            assertThat(client.clusters().plan(second).changes()).isEmpty();

            cluster.delete();
            cluster.awaitDeleted(PATIENCE);
            simulation.awaitIdle(PATIENCE);
            assertThat(hosts.microvms()).isEmpty();
            assertThat(client.resources(ResourceTypes.NAMESPACE).find("edge")).isEmpty();
        }
    }
}
