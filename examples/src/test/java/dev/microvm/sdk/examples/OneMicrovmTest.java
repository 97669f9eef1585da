package dev.microvm.sdk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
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
    void showsTheWarningsOfTheSdk(@TempDir Path directory) throws IOException {
        Path spec = Files.writeString(directory.resolve("vm.yaml"), """
                id: vm
                vcpu: 3
                kernel: {image: "registry.example/kernel:1", filename: vmlinux}
                root_volume: {id: root, source: {container_source: "registry.example/os:1"}}
                interfaces: [{device_id: eth1, type: TAP}]
                """);
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();

        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            assertThat(Outcome.of("microvm", spec.toString()).status()).isZero();
        } finally {
            System.setErr(err);
        }
        assertThat(log.toString(UTF_8)).contains("default/vm may not work", "odd number of vCPUs");
    }

    @Test
    void aFailedDeletionDoesNotHideTheFailureBeforeIt() {
        try (FakeFlintlock host = FakeFlintlock.start().listen(0)) {
            host.failPulls("registry.example/kernel:6.1").holdDeletes().onChange(vm -> {
                if (vm.state().equals(MicrovmState.DELETING)) {
                    host.failNextCall("PERMISSION_DENIED", "not yours");
                }
            });

            Outcome outcome = Outcome.of("microvm", "--endpoint", host.endpoint(), "--plaintext");

            outcome.assertRefused(1, "attempts to start it have failed");
            assertThat(outcome.out()).contains("may be left", "not yours");
        }
    }

    @Test
    void aUserErrorPrintsAMessage(@TempDir Path directory) throws IOException {
        Path spec = Files.writeString(directory.resolve("vm.json"), "{\"vcpus\": 2}");

        Outcome.of("microvm", spec.toString()).assertRefused(1, "vcpus: is not a field");
        Outcome.of("microvm", "--plaintext").assertRefused(2, "need --endpoint");
    }

    @Test
    void jobBringsBackWhatItsGuestMade(@TempDir Path folder) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("src")).resolve("main.c"), "");

        Outcome outcome = Outcome.of(
                "job", folder.resolve("src").toString(), folder.resolve("out").toString());

        assertThat(outcome.status()).isZero();
        assertThat(folder.resolve("out/sources.txt")).hasContent("/src/main.c");
    }
}
