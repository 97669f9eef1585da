package com.example.tenants;

import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.RETURNS_SELF;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Mocks the SDK's interfaces, for a state that is quicker to describe than to bring about. */
class MockedSdkTest {
    @Test
    void oneTenantsConflictDoesNotHoldUpTheNext() {
        MicrovmClient client = mock(RETURNS_DEEP_STUBS);
        Clusters clusters = mock(RETURNS_SELF);
        ClusterHandle first = mock();
        ClusterHandle second = mock();
        when(client.clusters()).thenReturn(clusters);
        when(client.resources(ResourceTypes.NAMESPACE).list())
                .thenReturn(List.of(
                        Unstructured.of(ResourceTypes.NAMESPACE, "tenant-a"),
                        Unstructured.of(ResourceTypes.NAMESPACE, "tenant-b")));
        when(clusters.statusesInAllNamespaces()).thenReturn(List.of(upgrading("a"), upgrading("b")));
        when(clusters.named("a")).thenReturn(first);
        when(clusters.named("b")).thenReturn(second);
        when(first.continueSteps()).thenThrow(new ConflictException("An apply is under way"));

        new TenantClusters(client, LibrariesTest.PLATFORM, mock()).carryOn();

        verify(second).continueSteps();
    }

    private static ClusterStatus upgrading(String tenant) {
        return ClusterStatus.builder()
                .namespace("tenant-" + tenant)
                .name(tenant)
                .phase(ClusterPhase.UPGRADING)
                .addPendingStep("update the workers")
                .build();
    }
}
