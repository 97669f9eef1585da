package dev.microvm.sdk.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.RepeatedTest;

@MicrovmTest
class ConstructorInjectionTest {
    private static final Set<MicrovmClient> SEEN = new HashSet<>();

    private final MicrovmClient client;

    ConstructorInjectionTest(MicrovmClient client) {
        this.client = client;
    }

    @RepeatedTest(2)
    void theConstructorGetsTheEnvironmentOfItsOwnTest(FakeEnvironment fake) {
        assertThat(client).isSameAs(fake.client());
        assertThat(SEEN.add(client)).isTrue();
    }
}
