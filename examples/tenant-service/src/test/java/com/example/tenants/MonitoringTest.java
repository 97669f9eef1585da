package com.example.tenants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.microvm.sdk.testing.apiserver.Fault;
import org.junit.jupiter.api.Test;

class MonitoringTest extends ServiceTest {
    @Test
    void metricsCountClustersAndCalls() {
        put("globex", SMALL);

        await().atMost(TIMEOUT)
                .untilAsserted(() -> assertThat(get("/actuator/metrics/tenants.clusters?tag=phase:Running"))
                        .containsPattern("\"value\":[1-9]"));
        assertThat(get("/actuator/metrics/microvm.calls")).contains("Success").doesNotContain("NotFound");
    }

    @Test
    void healthFollowsTheProvider() {
        assertThat(get("/actuator/health")).contains("UP");

        FAKE.apiServer().faults().add(Fault.status(401).onKind("Deployment").always());
        try {
            assertThat(get("/actuator/health")).contains("DOWN");
        } finally {
            FAKE.apiServer().faults().clear();
        }
    }
}
