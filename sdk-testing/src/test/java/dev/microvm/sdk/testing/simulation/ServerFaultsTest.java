package dev.microvm.sdk.testing.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import dev.microvm.sdk.testing.apiserver.Fault;
import dev.microvm.sdk.testing.apiserver.Faults;
import org.junit.jupiter.api.Test;

/** The simulation reaches the fake server without HTTP, and still meets its faults. */
@MicrovmTest
class ServerFaultsTest {
    @Test
    void aRefusedWriteShowsAsAnErrorUntilTheFaultEnds(MicrovmClient client, FakeEnvironment fake) {
        fake.apiServer()
                .faults()
                .add(Fault.status(503)
                        .onVerb("create")
                        .onKind("Secret")
                        .includingUnobserved()
                        .always());
        ClusterHandle cluster = client.clusters().apply(Labs.SMALL);
        fake.simulation().awaitIdle(Labs.PATIENCE);
        assertThat(fake.simulation().errors())
                .anyMatch(error -> error.message().startsWith("Cannot create Secret default/lab-ca: "));

        fake.apiServer().faults().clear();

        assertThat(cluster.awaitReady(Labs.PATIENCE).ready()).isTrue();
    }

    @Test
    void itCarriesOnAfterItsWatchesWereLost(MicrovmClient client, FakeEnvironment fake) {
        ClusterHandle cluster = client.clusters().apply(Labs.SMALL);
        cluster.awaitReady(Labs.PATIENCE);
        Faults faults = fake.apiServer().faults();
        faults.silenceWatches();
        cluster.scale("general", 2);
        faults.add(
                Fault.cutBeforeServing().onVerb("watch").includingUnobserved().times(12));

        faults.dropWatches();
        assertThat(cluster.awaitReady(Labs.PATIENCE).workers().ready()).isEqualTo(2);

        faults.expireHistory();
        cluster.delete();
        cluster.awaitDeleted(Labs.PATIENCE);
        assertThat(fake.hosts().microvms()).isEmpty();
    }
}
