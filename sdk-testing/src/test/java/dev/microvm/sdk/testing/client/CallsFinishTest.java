package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.Labs;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a call either finishes or says why it cannot, whatever else is broken. */
class CallsFinishTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @Test
    void deadApiKeepsOnlyTheNamespace() {
        lab.running(SMALL.withNamespace("edge"));
        Interceptor deadApps = chain -> {
            var response = chain.proceed(chain.request());
            return chain.request().url().encodedPath().startsWith("/apis/apps/")
                    ? response.newBuilder().code(503).build()
                    : response;
        };
        try (MicrovmClient client =
                through(deadApps).maxAttempts(1).warningListener(warnings::add).build()) {
            ClusterHandle cluster = client.clusters().inNamespace("edge").named("lab");
            cluster.delete();
            cluster.awaitDeleted(PATIENCE);
        }

        lab.assertNothingIsLeft();
        assertThat(lab.client.resources(ResourceTypes.NAMESPACE).find("edge")).isPresent();
        assertThat(warnings).singleElement().asString().contains("The namespace edge stays", "apps");
    }

    @Test
    void noRequestOfAWaitMayOutlastItsDeadlineByMoreThanTheGrace() {
        lab.running(SMALL);
        List<Duration> limits = new CopyOnWriteArrayList<>();
        Thread caller = Thread.currentThread();
        Interceptor notesLimit = chain -> {
            if (caller.equals(Thread.currentThread())
                    && chain.request().method().equals("PATCH")) {
                limits.add(Duration.ofNanos(chain.call().timeout().timeoutNanos()));
            }
            return chain.proceed(chain.request());
        };
        try (MicrovmClient client =
                through(notesLimit).requestTimeout(Duration.ofHours(1)).build()) {
            ClusterHandle cluster = client.clusters().apply(at("v1.34.1", SMALL));
            assertThat(limits).contains(Duration.ofHours(1));
            limits.clear();

            cluster.awaitReady(PATIENCE);
        }

        assertThat(limits)
                .isNotEmpty()
                .allSatisfy(limit -> assertThat(limit).isPositive().isLessThan(PATIENCE.plusSeconds(5)));
    }

    @Test
    void theLastReadOfADrainIsBoundByTheWaitsDeadline() {
        lab.running(Blueprints.LAB);
        List<Duration> limits = new CopyOnWriteArrayList<>();
        Thread caller = Thread.currentThread();
        Interceptor notesLimit = chain -> {
            if (caller.equals(Thread.currentThread())) {
                limits.add(Duration.ofNanos(chain.call().timeout().timeoutNanos()));
            }
            return chain.proceed(chain.request());
        };
        try (MicrovmClient client =
                through(notesLimit).requestTimeout(Duration.ofHours(1)).build()) {
            client.hosts().drain(Labs.HOST_B).await(PATIENCE);
        }

        assertThat(limits).startsWith(Duration.ofHours(1));
        assertThat(limits.get(limits.size() - 1)).isPositive().isLessThan(PATIENCE.plusSeconds(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"configmaps", "machinedeployments", "clusters"})
    void applySurvivesALostResponse(String resource) {
        AtomicBoolean lose = new AtomicBoolean();
        Interceptor losesOne = chain -> {
            var response = chain.proceed(chain.request());
            boolean writes = !chain.request().method().equals("GET")
                    && chain.request().url().queryParameter("dryRun") == null;
            if (writes && chain.request().url().pathSegments().contains(resource) && lose.getAndSet(false)) {
                response.close();
                throw new IOException("Connection reset");
            }
            return response;
        };
        try (MicrovmClient client = through(losesOne).build()) {
            for (ClusterBlueprint blueprint :
                    List.of(SMALL, SMALL.withAddons().withWorkerPools(WorkerPool.of("general", 2)))) {
                lose.set(true);
                client.clusters().apply(blueprint).awaitRunning(PATIENCE);

                assertThat(lose).isFalse();
                assertThat(lab.clusters.plan(blueprint).changes()).isEmpty();
            }
        }
    }

    @Test
    void listenerThatThrowsFailsNoApply() {
        Consumer<String> throwing = warning -> {
            warnings.add(warning);
            throw new IllegalStateException("the listener's own mistake");
        };
        try (MicrovmClient client = through(chain -> chain.proceed(chain.request()))
                .warningListener(throwing)
                .build()) {
            assertThat(client.clusters().apply(SMALL.withAddons()).lastStep().warnings())
                    .isNotEmpty()
                    .isEqualTo(warnings);
        }
    }

    @Test
    void clusterWithATopologyIsRefusedWithTheReason() {
        ClusterBlueprint managed =
                Labs.patched(SMALL, Kind.CLUSTER, "lab", "topology: {class: quick, version: v1.33.4}");

        assertThatThrownBy(() -> lab.clusters.apply(managed))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("ClusterClass");
    }

    @Test
    void refusedFirstWriteLeavesTheClusterFreeForAnUpgrade() {
        ClusterHandle cluster = lab.running(SMALL);
        Interceptor refusesPools = chain -> {
            boolean real = chain.request().method().equals("PATCH")
                    && chain.request().url().queryParameter("dryRun") == null;
            return real && chain.request().url().pathSegments().contains("machinedeployments")
                    ? chain.proceed(chain.request().newBuilder().get().build())
                            .newBuilder()
                            .code(403)
                            .build()
                    : chain.proceed(chain.request());
        };
        try (MicrovmClient client = through(refusesPools).build()) {
            assertThatThrownBy(() -> client.clusters().apply(SMALL.withWorkerPools(WorkerPool.of("general", 2))))
                    .isInstanceOf(ForbiddenException.class);
        }

        assertThat(cluster.upgrade(Upgrade.of("v1.34.1", Labs.image("v1.34.1"))).hasMoreSteps())
                .isTrue();
    }

    @Test
    void namespaceOutlivesADeletionThatAnApplyOvertakes() {
        ClusterBlueprint edge = SMALL.withNamespace("edge");
        lab.running(edge);
        Interceptor overtaken = chain -> {
            if (chain.request().method().equals("DELETE")
                    && chain.request().url().encodedPath().endsWith("/namespaces/edge")) {
                lab.clusters.apply(edge);
            }
            return chain.proceed(chain.request());
        };
        try (MicrovmClient client = through(overtaken).build()) {
            ClusterHandle old = client.clusters().inNamespace("edge").named("lab");
            old.delete();
            old.awaitDeleted(PATIENCE);
        }

        assertThat(lab.clusters
                        .inNamespace("edge")
                        .named("lab")
                        .awaitReady(PATIENCE)
                        .ready())
                .isTrue();
    }

    private MicrovmClient.Builder through(Interceptor interceptor) {
        OkHttpClient http = new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .addInterceptor(interceptor)
                .build();
        return MicrovmClient.builder()
                .apiClient(new ApiClient(http).setBasePath(lab.server.url().toString()));
    }
}
