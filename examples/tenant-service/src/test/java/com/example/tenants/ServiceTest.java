package com.example.tenants;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.web.client.RestClient;

/**
 * Runs the service on the fakes. Spring keeps its context for all subclasses, so they use the JVM's shared environment.
 */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
abstract class ServiceTest {
    static final FakeEnvironment FAKE = FakeEnvironment.shared();
    static final Duration TIMEOUT = Duration.ofMinutes(2);
    static final TenantOrder SMALL = new TenantOrder("v1.33.4", 1);

    @LocalServerPort
    private int port;

    @DynamicPropertySource
    static void connect(DynamicPropertyRegistry properties) throws IOException {
        Path kubeconfig = Files.writeString(Files.createTempFile("fake", ".kubeconfig"), FAKE.kubeconfig());
        kubeconfig.toFile().deleteOnExit();
        properties.add("tenants.kubeconfig", kubeconfig::toString);
    }

    RestClient http() {
        return RestClient.create("http://127.0.0.1:" + port);
    }

    String get(String path) {
        return http().get().uri(path).exchange((request, response) -> response.bodyTo(String.class));
    }

    String put(String tenant, TenantOrder order) {
        return http().put()
                .uri("/tenants/{tenant}", tenant)
                .body(order)
                .retrieve()
                .body(String.class);
    }

    static ClusterHandle cluster(String tenant) {
        return FAKE.client().clusters().inNamespace("tenant-" + tenant).named(tenant);
    }
}
