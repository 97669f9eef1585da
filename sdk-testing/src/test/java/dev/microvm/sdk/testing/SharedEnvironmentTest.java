package dev.microvm.sdk.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@MicrovmTest(shared = true)
class SharedEnvironmentTest {
    private static FakeEnvironment shared;

    @BeforeAll
    static void keep(FakeEnvironment fake) {
        shared = fake;
    }

    @RepeatedTest(2)
    void aResetLeavesTheSameClientAnEmptyEnvironmentThatWorks(FakeEnvironment fake, MicrovmClient client) {
        assertThat(fake).isSameAs(shared);
        fake.reset();
        assertThat(client.clusters().list()).isEmpty();
        assertThat(fake.hosts().microvms()).isEmpty();

        client.clusters().apply(Labs.SMALL).awaitRunning(Labs.PATIENCE);

        assertThat(fake.hosts().microvms()).hasSize(2);
    }

    @Test
    @MicrovmTest
    void aTestWithItsOwnAnnotationGetsItsOwnEnvironment(FakeEnvironment fake) {
        assertThat(fake).isNotSameAs(shared);
    }

    @Test
    void theEnvironmentOfTheJvmOutlastsItsUsers() {
        FakeEnvironment first = FakeEnvironment.shared();
        first.close();

        assertThat(FakeEnvironment.shared()).isSameAs(first).isNotSameAs(shared);
        assertThat(first.client().clusters().list()).isEmpty();
    }
}
