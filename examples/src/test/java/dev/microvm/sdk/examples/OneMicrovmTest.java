package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneMicrovmTest {
    private final StringWriter output = new StringWriter();

    private int run(String... arguments) {
        PrintWriter both = new PrintWriter(output);
        return Main.commandLine().setOut(both).setErr(both).execute(arguments);
    }

    @Test
    void runsTheWholeLoopOnAFake() {
        assertThat(run("microvm")).isZero();
        assertThat(output.toString())
                .containsSubsequence("fake host", "Created default/example", "$ uname -a", "Linux", "Deleted");
    }

    @Test
    void deletesItsMicrovmWhenTheCommandFails() {
        try (FakeFlintlock host = FakeFlintlock.start().requireToken("secret").listen(0)) {
            assertThat(run("microvm", "--endpoint", host.endpoint(), "--token", "secret"))
                    .isOne();
            assertThat(output.toString()).contains("exited with 127");
            assertThat(host.microvms()).isEmpty();
        }
    }

    @Test
    void aMistakeGetsAMessage(@TempDir Path directory) throws IOException {
        assertThat(run(
                        "microvm",
                        Files.writeString(directory.resolve("vm.json"), "{\"vcpus\": 2}")
                                .toString()))
                .isOne();
        assertThat(run("microvm", "--plaintext")).isEqualTo(2);
        assertThat(output.toString()).contains("vcpus: is not a field", "need --endpoint");
    }
}
