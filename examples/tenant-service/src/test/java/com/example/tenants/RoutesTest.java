package com.example.tenants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.HttpClientErrorException;

class RoutesTest extends ServiceTest {
    @Test
    void aTenantsClusterIsCreatedResizedUpgradedAndDeleted() {
        assertThat(put("acme", SMALL)).contains("\"action\":\"create\"");
        assertThat(get("/tenants/acme/progress")).contains("\"ready\":true");
        assertThat(get("/tenants")).contains("\"name\":\"acme\"");

        put("acme", new TenantOrder("v1.33.4", 2));
        assertThat(cluster("acme").awaitReady(TIMEOUT).workers().ready()).isEqualTo(2);

        assertThat(put("acme", new TenantOrder("v1.34.1", 2))).contains("\"machinesReplaced\":3");
        await().atMost(TIMEOUT).until(() -> cluster("acme").status().ready());
        assertThat(get("/tenants/acme")).contains("v1.34.1").doesNotContain("v1.33.4");
        assertThat(http().get().uri("/tenants/acme/blueprint").retrieve().body(ClusterBlueprint.class))
                .isEqualTo(cluster("acme").blueprint());
        assertThatThrownBy(() -> put("acme", SMALL)).isInstanceOf(HttpClientErrorException.BadRequest.class);

        http().delete().uri("/tenants/acme").retrieve().toBodilessEntity();
        await().atMost(TIMEOUT)
                .until(() -> FAKE.client()
                        .resources(ResourceTypes.NAMESPACE)
                        .find("tenant-acme")
                        .isEmpty());
        assertThat(get("/tenants/acme")).contains("\"status\":404");
        assertThat(FAKE.hosts().microvms())
                .noneMatch(vm -> vm.spec().namespace().equals("tenant-acme"));
    }

    @Test
    void aBadOrderIsRefusedWithItsReason() {
        assertThatThrownBy(() -> put("initech", new TenantOrder("v1.99.0", 1))).hasMessageContaining("on offer");
        assertThatThrownBy(() -> put("initech", new TenantOrder("v1.33.4", -1))).hasMessageContaining("below 0");
        assertThatThrownBy(() -> put("Not a name", SMALL)).isInstanceOf(HttpClientErrorException.BadRequest.class);
    }
}
