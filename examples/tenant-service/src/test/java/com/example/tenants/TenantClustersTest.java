package com.example.tenants;

import static com.example.tenants.Platform.ACME;
import static com.example.tenants.Platform.GLOBEX;
import static com.example.tenants.Platform.HOST_A;
import static com.example.tenants.Platform.HOST_B;
import static com.example.tenants.Platform.TIMEOUT;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.tenants.TenantStatus.Problem;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

@MicrovmTest(clusterApi = "v1beta2")
class TenantClustersTest {
    private final FakeEnvironment fake;
    private final TenantClusters service;

    TenantClustersTest(FakeEnvironment fake) {
        this.fake = fake;
        this.service = Platform.service(fake.client());
    }

    @Test
    void provisioningReturnsBeforeAnyMachineExists() {
        fake.simulation().hold();

        assertTrue(service.reconcile(ACME));
        assertEquals(Optional.of(new TenantStatus("Provisioning", false, 0, List.of())), service.status("acme"));

        fake.simulation().resume();
        settle();
        assertEquals(Optional.of(new TenantStatus("Running", true, 2, List.of())), service.status("acme"));
    }

    @Test
    void resizingChangesOnlyThatTenant() {
        provision(ACME);
        provision(GLOBEX);

        provision(ACME.resizedTo(4));

        assertEquals(Map.of("tenant-acme", 5L, "tenant-globex", 2L), microvmsByNamespace());
    }

    @Test
    void stuckClusterSaysWhy() {
        // A wait counts as stuck only after its usual time, so the objects are made an hour ago.
        fake.apiServer().clock().advance(Duration.ofHours(-1));
        takeDownHosts();

        provision(ACME);

        List<Problem> problems = service.status("acme").orElseThrow().problems();
        assertEquals(
                List.of("CreateFailing"), problems.stream().map(Problem::code).toList());
    }

    @Test
    void upgradeGoesOnAfterARestart() {
        provision(ACME);
        Tenant upgraded = ACME.upgradedTo("v1.34.1");

        assertFalse(service.reconcile(upgraded));
        settle();
        assertEquals("Upgrading", service.status("acme").orElseThrow().phase());

        try (MicrovmClient restarted =
                MicrovmClient.builder().kubeconfigText(fake.kubeconfig()).build()) {
            assertTrue(Platform.service(restarted).reconcile(upgraded));
        }
        settle();

        assertTrue(service.status("acme").orElseThrow().ready());
        assertEquals(
                List.of("registry.example/node:1.34.1"),
                fake.hosts().microvms().stream()
                        .flatMap(vm -> vm.spec().rootVolume().orElseThrow().image().stream())
                        .distinct()
                        .toList());
    }

    @Test
    void downgradeIsRefused() {
        provision(ACME.upgradedTo("v1.34.1"));

        assertThrows(InvalidException.class, () -> service.reconcile(ACME));
        assertTrue(service.status("acme").orElseThrow().ready());
    }

    @Test
    void removalLeavesNothingOfThatTenant() {
        provision(ACME);
        provision(GLOBEX);

        remove("acme");

        assertEquals(Optional.empty(), service.status("acme"));
        assertEquals(Map.of("tenant-globex", 2L), microvmsByNamespace());
        assertEquals(
                Optional.empty(),
                fake.client().resources(ResourceTypes.NAMESPACE).find("tenant-acme"));
    }

    @Test
    void clusterThatNeverStartedCanBeRemoved() {
        takeDownHosts();
        provision(ACME);

        remove("acme");

        assertEquals(Optional.empty(), service.status("acme"));
    }

    private void takeDownHosts() {
        fake.hosts().host(HOST_A).takeDown();
        fake.hosts().host(HOST_B).takeDown();
    }

    private void provision(Tenant tenant) {
        assertTrue(service.reconcile(tenant));
        settle();
    }

    /** Calls as the service's timer would, and lets the fakes catch up in between. */
    private void remove(String tenantId) {
        Resources<Unstructured> namespaces = fake.client().resources(ResourceTypes.NAMESPACE);
        for (int calls = 1; !service.remove(tenantId); calls++) {
            assertTrue(calls < 10, "The removal makes no progress");
            settle();
            namespaces
                    .find("tenant-" + tenantId)
                    .filter(namespace ->
                            namespace.metadata().deletionTimestamp().isPresent())
                    .ifPresent(namespace -> namespaces.awaitDeleted(namespace.name(), TIMEOUT));
        }
    }

    private void settle() {
        fake.simulation().awaitIdle(TIMEOUT);
    }

    private Map<String, Long> microvmsByNamespace() {
        return fake.hosts().microvms().stream()
                .collect(groupingBy(vm -> vm.spec().namespace(), counting()));
    }
}
