package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PROFILE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import org.junit.jupiter.api.Test;

@MicrovmTest
class DeadGuestDiagnosisTest {
    @Test
    void aMachineWithoutANodeIsToldWhatMayHaveEndedItsHypervisor(FakeEnvironment fake) {
        Labs.settle(
                fake,
                SMALL.withMachine(PROFILE.withProvider(VmProvider.CLOUD_HYPERVISOR))
                        .withWorkerPools(WorkerPool.of("a-pool-with-a-long-name", 1)));

        assertThat(fake.client().clusters().named("lab").diagnose().causes())
                .filteredOn(cause -> cause.code().equals(CauseCode.NO_NODE))
                .singleElement()
                .satisfies(cause -> assertThat(cause.evidence())
                        .anyMatch(line -> line.contains("cloudhypervisor.sock is too long")));
    }
}
