package com.example.tenants;

import static com.example.tenants.Platform.ACME;
import static com.example.tenants.Platform.HOST_A;
import static com.example.tenants.Platform.HOST_B;
import static com.example.tenants.Platform.TIMEOUT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.microvm.sdk.flintlock.FleetResult;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

@MicrovmTest
class HostAuditTest {
    @Test
    void findsOrphansAndNamesTheHostsThatDidNotAnswer(FakeEnvironment fake) {
        Platform.service(fake.client()).reconcile(ACME.resizedTo(6));
        fake.simulation().awaitIdle(TIMEOUT);
        try (FlintlockFleet fleet = FlintlockFleet.create(fake.hosts().connector())) {
            fleet.setHosts(List.of(HostAccess.ofPlaintext(HOST_A), HostAccess.ofPlaintext(HOST_B)));
            Microvm orphan = fleet.client(HOST_A).create(Platform.microvm("tenant-gone", "worker"));
            String takenName = fake.client()
                    .resources(MicrovmMachine.TYPE)
                    .inAllNamespaces()
                    .list()
                    .get(0)
                    .name();
            Microvm twin = fleet.client(HOST_A).create(Platform.microvm("tenant-acme", takenName));
            fleet.client(HOST_A).create(Platform.microvm("ci", "job-17"));
            fake.hosts().host(HOST_B).takeDown();

            FleetResult<List<Microvm>> orphans = fleet.onEach(new HostAudit(fake.client())::orphansOn);

            assertEquals(
                    List.of(orphan.uid(), twin.uid()),
                    orphans.results().getOrDefault(HOST_A, List.of()).stream()
                            .map(Microvm::uid)
                            .toList());
            assertEquals(Set.of(HOST_B), orphans.failures().keySet());
        }
    }
}
