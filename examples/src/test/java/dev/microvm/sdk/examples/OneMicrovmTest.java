package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneMicrovmTest {
    @Test
    void runsTheWholeLoopOnAFake() {
        Outcome outcome = Outcome.of("microvm");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out())
                .containsSubsequence("fake host", "Created default/example", "$ uname -a", "Linux", "Deleted");
    }

    @Test
    void deletesItsMicrovmWhenTheCommandFails() {
        try (FakeFlintlock host = FakeFlintlock.start().requireToken("secret").listen(0)) {
            Outcome outcome = Outcome.of("microvm", "--endpoint", host.endpoint(), "--token", "secret");

            assertThat(outcome.status()).isOne();
            assertThat(outcome.out()).contains("exited with 127");
            assertThat(host.microvms()).isEmpty();
        }
    }

    @Test
    void aMistakeGetsAMessage(@TempDir Path directory) throws IOException {
        Path spec = Files.writeString(directory.resolve("vm.json"), "{\"vcpus\": 2}");

        Outcome.of("microvm", spec.toString()).assertRefused(1, "vcpus: is not a field");
        Outcome.of("microvm", "--plaintext").assertRefused(2, "need --endpoint");
    }
}
