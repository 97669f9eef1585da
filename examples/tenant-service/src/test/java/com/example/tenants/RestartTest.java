package com.example.tenants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.client.RestClient;

/** Runs the service as a process of its own, and kills it. */
@MicrovmTest(clusterApi = "v1beta2")
class RestartTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final List<String> TENANTS =
            IntStream.range(0, 20).mapToObj(number -> "t" + number).toList();

    @TempDir
    private Path folder;

    private Process service;
    private RestClient http;

    @AfterEach
    void kill() throws InterruptedException {
        service.destroyForcibly().waitFor();
    }

    @Test
    void upgradesAndADeletionAreFinishedAfterAKill(FakeEnvironment fake) throws Exception {
        Clusters clusters = fake.client().clusters();
        start(fake);
        put("leaving", "v1.33.4");
        TENANTS.forEach(tenant -> put(tenant, "v1.33.4"));
        fake.simulation().awaitIdle(TIMEOUT);

        fake.simulation().hold();
        TENANTS.forEach(tenant -> put(tenant, "v1.34.1"));
        http.delete().uri("/tenants/leaving").retrieve().toBodilessEntity();
        while (fake.hosts().microvms().stream().noneMatch(RestartTest::isUpgraded)) {
            fake.simulation().step();
        }
        kill();
        fake.simulation().resume();
        fake.simulation().awaitIdle(TIMEOUT);
        assertThat(clusters.statusesInAllNamespaces())
                .hasSize(20)
                .noneMatch(status -> status.pendingSteps().isEmpty());

        start(fake);

        await().atMost(TIMEOUT).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            assertThat(clusters.statusesInAllNamespaces()).hasSize(20).allMatch(ClusterStatus::ready);
            assertThat(fake.client().resources(ResourceTypes.NAMESPACE).find("tenant-leaving"))
                    .isEmpty();
        });
        assertThat(fake.hosts().microvms()).hasSize(40).allMatch(RestartTest::isUpgraded);
    }

    private static boolean isUpgraded(Microvm vm) {
        return vm.spec().rootVolume().orElseThrow().image().orElseThrow().endsWith("1.34.1");
    }

    private void put(String tenant, String version) {
        http.put()
                .uri("/tenants/{tenant}", tenant)
                .body(new TenantOrder(version, 1))
                .retrieve()
                .toBodilessEntity();
    }

    private void start(FakeEnvironment fake) throws IOException {
        Path log = Files.createTempFile(folder, "service", ".log");
        service = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TenantApplication.class.getName(),
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--tenants.carry-on-interval=PT3S",
                        "--tenants.kubeconfig=" + Files.writeString(folder.resolve("kubeconfig"), fake.kubeconfig()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Pattern started = Pattern.compile("started on port (\\d+)");
        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(Files.readString(log)).containsPattern(started));
        http = RestClient.create("http://127.0.0.1:"
                + started.matcher(Files.readString(log))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1));
    }
}
