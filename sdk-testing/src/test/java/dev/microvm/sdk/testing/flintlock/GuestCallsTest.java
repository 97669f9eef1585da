package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.RunningCommand;
import dev.microvm.sdk.flintlock.SshTunnel;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands and tunnels, in process and over a socket. */
@ParameterizedClass(name = "over a socket: {0}")
@ValueSource(booleans = {false, true})
class GuestCallsTest {
    private static final OutputStream NOWHERE = OutputStream.nullOutputStream();
    private static final GuestScript CAT = process -> {
        process.stdin().transferTo(process.stdout());
        return 0;
    };

    @Parameter
    boolean overASocket;

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start();

    @AutoClose
    private FlintlockClient client;

    private final CountDownLatch running = new CountDownLatch(1);
    private final CountDownLatch killed = new CountDownLatch(1);
    private String uid;

    @BeforeEach
    void createAMicrovm() {
        client = (overASocket ? host.listen(0) : host).client();
        uid = client.create(SPEC).uid();
        script("cat", CAT);
        script("sleep", process -> {
            try {
                running.countDown();
                new CountDownLatch(1).await();
                return 0;
            } finally {
                killed.countDown();
            }
        });
    }

    private void script(String program, GuestScript script) {
        host.onExec(command -> command.program().equals(program), script);
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    @Test
    void aCommandArrivesAsGivenAndItsResultComesBack() {
        CommandResult scripted = CommandResult.of(3, "größe\n").withStderrBytes("warning".getBytes(UTF_8));
        host.onExec("sh", scripted);
        Command command = Command.shell("echo \"$1\"", "a b; rm -rf /")
                .withDirectory("/tmp")
                .withUser("ci")
                .withEnv(Map.of("A", "b"));

        assertThat(client.exec(uid, command.withTimeout(Duration.ofMillis(1500))))
                .isEqualTo(scripted);
        assertThat(host.commands()).containsExactly(command.withTimeout(Duration.ofSeconds(2)));
        assertThat(command.args()).containsExactly("-c", "echo \"$1\"", "sh", "a b; rm -rf /");
    }

    @Test
    void aScriptKnowsItsMicrovm() {
        script("whoami", process -> {
            process.stderr().write(process.uid().getBytes(UTF_8));
            return 0;
        });

        assertThat(client.exec(uid, Command.of("whoami")).stderr()).isEqualTo(uid);
    }

    @Test
    void aProgramThatCannotStartIsAResultWithTheAgentsWords() {
        CommandResult result = client.exec(uid, Command.of("nope"));

        assertThat(result.exitCode()).isEqualTo(127);
        assertThat(result.agentError().orElseThrow()).startsWith("start: ");
    }

    @Test
    void inputFarBeyondAnyBufferComesBackWhole() {
        byte[] input = noise(9 << 20);

        assertThat(Arrays.mismatch(
                        client.exec(uid, Command.of("cat").withStdin(input)).stdoutBytes(), input))
                .isEqualTo(-1);
        assertThat(client.exec(uid, Command.of("cat")).stdout()).isEmpty();
    }

    @Test
    void inputCanBeStreamed() throws IOException {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        try (RunningCommand cat = client.start(uid, Command.of("cat").withStdin("one ".getBytes(UTF_8)))) {
            cat.stdin().write("two".getBytes(UTF_8));
            cat.stdin().close();

            assertThat(cat.await(stdout, NOWHERE).succeeded()).isTrue();
        }
        assertThat(stdout.toString(UTF_8)).isEqualTo("one two");
    }

    @Test
    void aCommandCannotRunFarAheadOfItsReader() {
        AtomicLong written = new AtomicLong();
        AtomicReference<Thread> writer = new AtomicReference<>();
        long total = 64 << 20;
        script("yes", process -> {
            writer.set(Thread.currentThread());
            while (written.get() < total) {
                process.stdout().write(new byte[1 << 15]);
                written.addAndGet(1 << 15);
            }
            return 0;
        });

        try (RunningCommand yes = client.start(uid, Command.of("yes"))) {
            eventually(() -> assertThat(written.get() >= total
                            || (writer.get() != null && writer.get().getState() == Thread.State.WAITING))
                    .as("the command has finished or is blocked")
                    .isTrue());
            assertThat(written).hasValueLessThan(total / 4);
            assertThat(yes.await(NOWHERE, NOWHERE).succeeded()).isTrue();
        }
        assertThat(written).hasValue(total);
    }

    @Test
    void collectedOutputIsBounded() {
        try (FlintlockClient frugal =
                host.clientBuilder(host.access()).maxReplyBytes(100_000).build()) {
            assertThat(failureOf(() -> frugal.exec(uid, Command.of("cat").withStdin(noise(200_000)))))
                    .hasMessageContaining("stopped after 100000 bytes");
        }
    }

    @Test
    void aCommandIsKilledWhenItsTimeIsUp() {
        assertThat(client.exec(uid, Command.of("sleep").withTimeout(Duration.ofMillis(1))))
                .extracting(CommandResult::exitCode, CommandResult::timedOut)
                .containsExactly(143, true);
    }

    @Test
    void closingACommandOrItsClientKillsIt() throws InterruptedException {
        RunningCommand sleep = client.start(uid, Command.of("sleep"));
        running.await();

        client.close();

        killed.await();
        assertThatThrownBy(() -> sleep.await(NOWHERE, NOWHERE)).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> sleep.stdin().write(1)).isInstanceOf(IOException.class);
    }

    @Test
    void lostContactLeavesTheOutcomeUnknown() throws InterruptedException {
        host.holdGuestAgents();
        assertThat(failureOf(() -> client.exec(uid, Command.of("true")))).isInstanceOf(UnavailableException.class);
        host.resume();
        host.failNextCall(
                "UNKNOWN",
                "reading guest-agent exec session: guest-agent exec session timed out waiting for next frame: i/o timeout");
        assertThat(failureOf(() -> client.exec(uid, Command.of("true")))).isInstanceOf(OutcomeUnknownException.class);

        RunningCommand sleep = client.start(uid, Command.of("sleep"));
        running.await();
        host.takeDown();
        assertThat(failureOf(() -> sleep.await(NOWHERE, NOWHERE))).isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void aScriptThatThrowsFailsTheTest() {
        script("check", process -> {
            throw new AssertionError("wrong arguments");
        });

        assertThat(failureOf(() -> client.exec(uid, Command.of("check")))).hasMessageContaining("wrong arguments");
        assertThatThrownBy(host::close).isInstanceOf(AssertionError.class).hasMessageContaining("wrong arguments");
    }

    @Test
    void aTunnelCarriesBytesBothWaysEvenAfterItsOutputIsClosed() throws IOException {
        byte[] bytes = noise(40_000);
        host.onSsh(process -> {
            process.stdout().write(process.stdin().readNBytes(bytes.length));
            return 0;
        });

        try (SshTunnel tunnel = client.sshTunnel(uid, PATIENCE)) {
            tunnel.output().write(bytes);
            tunnel.output().close();

            assertThat(tunnel.input().readAllBytes()).isEqualTo(bytes);
        }
    }

    @Test
    void aTunnelsFailuresShowOnReading() {
        host.onSsh(process -> {
            throw new IOException("broken pipe");
        });

        assertThatThrownBy(() -> client.sshTunnel(UNKNOWN_UID, PATIENCE).input().read())
                .isInstanceOf(IOException.class)
                .hasCauseInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> client.sshTunnel(uid, PATIENCE).input().read())
                .hasMessageEndingWith("proxying ssh traffic: broken pipe");
    }
}
