package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.HOST_C;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.host.AbandonedMicrovm;
import dev.microvm.sdk.client.host.Evacuation;
import dev.microvm.sdk.client.host.EvacuationStatus;
import dev.microvm.sdk.client.host.HostUsage;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.testing.Eventually;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HostsTest {
    private static final ClusterBlueprint BIG = withTokens(LAB, "!", "host-a", "host-b", "host-c")
            .withControlPlaneReplicas(3)
            .withWorkerPools(WorkerPool.of("general", 5));
    private static final ClusterBlueprint EDGE = LAB.withName("edge")
            .withNamespace("team")
            .withControlPlaneEndpoint("192.0.2.26")
            .withWorkerPools(WorkerPool.of("general", 1));

    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    private final Hosts hosts = lab.client.hosts();

    private HostUsage usageOf(String host) {
        return hosts.usage().stream()
                .filter(usage -> usage.endpoint().equals(host))
                .findFirst()
                .orElseThrow();
    }

    private static String hostOfLeader(ClusterHandle cluster) {
        return cluster.describe()
                .controlPlane()
                .orElseThrow()
                .machines()
                .get(0)
                .host()
                .orElseThrow();
    }

    @Test
    void usageAgreesWithTheHostsAndCountsInAPlan() {
        lab.running(BIG);
        lab.running(EDGE);

        assertThat(hosts.usage()).hasSize(3).allSatisfy(usage -> {
            int microvms = lab.hosts.host(usage.endpoint()).microvms().size();
            assertThat(usage.clusters()).containsExactly("default/lab", "team/edge");
            assertThat(List.of((long) usage.machines().size(), usage.vcpu(), usage.memoryMb()))
                    .containsExactly((long) microvms, 2L * microvms, 2048L * microvms);
        });
        long used = usageOf(HOST_A).vcpu();
        assertThat(lab.clusters
                        .plan(EDGE.withName("third")
                                .withControlPlaneEndpoint("192.0.2.27")
                                .withHosts(Host.of(HOST_A).withVcpu((int) used + 3)))
                        .warnings())
                .containsExactly("The host " + HOST_A + " has " + (used + 3)
                        + " vCPUs, but its share of this cluster is 4, and other clusters use " + used);
    }

    @Test
    void aDrainEmptiesTheHostOneMachineAtATimeAndLastsUntilItIsRestored() {
        ClusterHandle big = lab.running(BIG);
        String host = hostOfLeader(lab.running(EDGE));
        assertThat(usageOf(host).machines()).hasSizeGreaterThan(2);
        List<Integer> ready = new ArrayList<>();

        hosts.drain(host);
        EvacuationStatus end = hosts.drain(host)
                .await(
                        PATIENCE,
                        status -> ready.add(big.status().controlPlane().ready()
                                + big.status().workers().ready()));

        assertThat(end.machines()).isEmpty();
        assertThat(lab.hosts.host(host).microvms()).isEmpty();
        assertThat(ready).allMatch(count -> count >= 6);
        assertThat(lab.clusters.plan(BIG).changes()).isEmpty();
        assertThat(big.blueprint().hosts()).map(Host::endpoint).containsExactly(HOST_A, HOST_B, HOST_C);
        lab.running(BIG.withName("new").withControlPlaneEndpoint("192.0.2.27"));
        assertThat(usageOf(host)).returns(true, HostUsage::drained).returns(List.of(), HostUsage::machines);

        assertThat(hosts.restore(host)).isEmpty();
        assertThat(usageOf(host).drained()).isFalse();
        assertThat(lab.clusters.plan(BIG).changes()).isEmpty();
        lab.running(BIG.withWorkerPools(
                WorkerPool.of("general", 5), WorkerPool.of("bound", 1).withHost(host)));
        assertThat(usageOf(host).machines()).hasSize(1);
    }

    @Test
    void aDrainWarnsWhenItPutsAQuorumOnOneHostAndARestartSpreadsItAgain() {
        ClusterHandle big = lab.running(BIG);
        String host = hostOfLeader(lab.running(EDGE));
        List<String> warnings = new ArrayList<>();

        try (MicrovmClient client = MicrovmClient.builder()
                .kubeconfigText(lab.server.kubeconfig())
                .warningListener(warnings::add)
                .build()) {
            client.hosts().drain(host).await(PATIENCE);
        }

        assertThat(warnings)
                .filteredOn(warning -> warning.contains("quorum"))
                .singleElement()
                .asString()
                .contains("default/lab is leaving " + host, "One host gets 2 of the 3", "restart()");
        hosts.restore(host);
        big.restart();
        big.awaitReady(PATIENCE);
        assertThat(big.describe().controlPlane().orElseThrow().machines())
                .map(machine -> machine.host().orElseThrow())
                .containsExactlyInAnyOrder(HOST_A, HOST_B, HOST_C);
    }

    @Test
    void aDrainIsRefusedBeforeAnyWrite() {
        lab.running(LAB.withWorkerPools(WorkerPool.of("general", 1).withHost(HOST_B)));
        lab.running(EDGE.withHosts(Host.of(HOST_A)));
        lab.server.clearRequests();

        assertThatThrownBy(() -> hosts.drain(HOST_A))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("team/edge: it would have no host left");
        assertThatThrownBy(() -> hosts.drain(HOST_B))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("its pool general is bound to this host");
        assertThatThrownBy(() -> hosts.drain("hast-a.example:9090"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(HOST_A);
        assertThatThrownBy(() -> hosts.drain("host-a.example")).isInstanceOf(IllegalArgumentException.class);
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void aRestoreEndsTheWaitOfADrain() {
        lab.running(BIG);
        Evacuation drain = hosts.drain(HOST_A);

        hosts.restore(HOST_A);

        assertThatThrownBy(() -> drain.await(PATIENCE))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("back in the list");
        assertThat(usageOf(HOST_A).drained()).isFalse();
    }

    @Test
    void aDrainThatIsHeldUpSaysWhere() {
        lab.running(BIG);
        lab.simulation.hold();

        assertThatThrownBy(() -> hosts.drain(HOST_A).await(Duration.ZERO))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContaining("default/lab: Cluster API has yet to stop offering the host");
    }

    @Test
    void abandoningADeadHostRepairsClustersWithQuorumAndUnblocksDeletingTheOthers() {
        ClusterHandle big = lab.running(BIG);
        ClusterHandle edge = lab.running(EDGE);
        String host = hostOfLeader(edge);
        List<Microvm> there = lab.hosts.host(host).microvms();
        lab.hosts.host(host).takeDown();

        assertThatThrownBy(() -> hosts.abandon(host).await(PATIENCE))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("team/edge cannot go on: its etcd has lost its quorum");
        assertThat(big.awaitReady(PATIENCE).controlPlane().ready()).isEqualTo(3);
        assertThat(edge.status().controlPlane().current()).isEqualTo(1);

        lab.server.clock().set(Instant.now().minus(Duration.ofHours(1)));
        edge.delete();
        Eventually.eventually(() -> assertThat(edge.diagnose().toString())
                .contains("The host " + host + " has not confirmed", "hosts().abandon(\"" + host + "\")")
                .doesNotContain("is held by"));
        lab.server.clock().set(Instant.now());
        EvacuationStatus end = hosts.abandon(host).await(PATIENCE);
        edge.awaitDeleted(PATIENCE);

        assertThat(end.abandonedMicrovms())
                .extracting(AbandonedMicrovm::namespace, AbandonedMicrovm::id, AbandonedMicrovm::uid)
                .containsExactlyInAnyOrderElementsOf(there.stream()
                        .map(vm -> tuple(vm.spec().namespace(), vm.spec().id(), vm.uid()))
                        .toList());
        assertThat(hosts.restore(host))
                .isEqualTo(end.abandonedMicrovms().stream()
                        .filter(vm -> vm.namespace().equals("default"))
                        .toList());
    }

    @Test
    void aCallerWhoIsConfinedToANamespaceSeesAndMovesOnlyThat() {
        lab.running(BIG);
        lab.running(EDGE);
        OkHttpClient http = new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .addInterceptor(chain -> {
                    String path = chain.request().url().encodedPath();
                    return path.contains("/namespaces/default/") || !path.matches("/api/v1/.+|/apis/[^/]+/[^/]+/.+")
                            ? chain.proceed(chain.request())
                            : new okhttp3.Response.Builder()
                                    .request(chain.request())
                                    .protocol(okhttp3.Protocol.HTTP_1_1)
                                    .code(403)
                                    .message("Forbidden")
                                    .body(okhttp3.ResponseBody.create(
                                            "{\"kind\":\"Status\",\"reason\":\"Forbidden\",\"code\":403}",
                                            okhttp3.MediaType.get("application/json")))
                                    .build();
                })
                .build();

        try (MicrovmClient confined = MicrovmClient.builder()
                .apiClient(new ApiClient(http).setBasePath(lab.server.url().toString()))
                .build()) {
            assertThat(confined.clusters().plan(BIG).changes()).isEmpty();
            assertThat(confined.hosts().usage())
                    .allSatisfy(usage -> assertThat(usage.clusters()).containsExactly("default/lab"));
            confined.hosts().drain(HOST_A).await(PATIENCE);
        }

        assertThat(usageOf(HOST_A).machines()).allMatch(machine -> machine.startsWith("team/"));
    }
}
