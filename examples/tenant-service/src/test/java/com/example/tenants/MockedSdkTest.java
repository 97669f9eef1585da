package com.example.tenants;

import static com.example.tenants.Platform.ACME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.RETURNS_SELF;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import com.example.tenants.TenantStatus.Problem;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.MicrovmStatus;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The same code against mocks, for states that are quicker to describe than to bring about. */
class MockedSdkTest {
    private final MicrovmClient client = mock();
    private final Clusters clusters = mock(RETURNS_SELF);
    private final ClusterHandle cluster = mock();
    private final TenantClusters service = Platform.service(client);

    @BeforeEach
    void wire() {
        when(client.clusters()).thenReturn(clusters);
        when(clusters.named("acme")).thenReturn(cluster);
    }

    @Test
    void tenantsAreNotToldOfOrdinaryWaits() {
        when(cluster.status()).thenReturn(status(ClusterPhase.PROVISIONING));
        when(cluster.diagnose())
                .thenReturn(Diagnosis.builder()
                        .addCause(cause(CauseCode.MICROVM_FAILED, "A microVM has failed.")
                                .withStuck(true))
                        .addCause(cause(CauseCode.NO_NODE, "A machine is booting."))
                        .build());

        assertEquals(
                List.of(new Problem("MicrovmFailed", "A microVM has failed.")),
                service.status("acme").orElseThrow().problems());
    }

    @Test
    void readyClusterIsNotDiagnosed() {
        when(cluster.status()).thenReturn(status(ClusterPhase.RUNNING));

        assertEquals(List.of(), service.status("acme").orElseThrow().problems());
        verify(cluster, never()).diagnose();
    }

    @Test
    void versionThatIsNotOnOfferIsNeverApplied() {
        assertThrows(IllegalArgumentException.class, () -> service.reconcile(ACME.upgradedTo("v1.99.0")));
        verifyNoInteractions(clusters);
    }

    @Test
    void microvmThatIsBeingDeletedIsNoOrphan() {
        Resources<MicrovmMachine> noMachines = mock(RETURNS_SELF);
        when(client.resources(MicrovmMachine.TYPE)).thenReturn(noMachines);
        Microvm running = microvm("running", MicrovmState.CREATED);
        FlintlockClient host = mock();
        when(host.list()).thenReturn(List.of(running, microvm("leaving", MicrovmState.DELETING)));

        assertEquals(List.of(running), new HostAudit(client).orphansOn(host));
    }

    private static ClusterStatus status(ClusterPhase phase) {
        return ClusterStatus.builder()
                .namespace("tenant-acme")
                .name("acme")
                .phase(phase)
                .build();
    }

    private static Cause cause(CauseCode code, String summary) {
        return Cause.builder()
                .code(code)
                .stuck(false)
                .summary(summary)
                .nextStep("Look at the host.")
                .build();
    }

    private static Microvm microvm(String id, MicrovmState state) {
        return Microvm.builder()
                .uid("uid-of-" + id)
                .spec(Platform.microvm("tenant-gone", id))
                .status(MicrovmStatus.of(state))
                .build();
    }
}
