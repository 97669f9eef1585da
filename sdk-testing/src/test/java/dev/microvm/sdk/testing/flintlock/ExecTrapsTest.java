package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.RunningCommand;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.testing.Relay;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Commands with much input or output, and connections that break, over a real socket. */
class ExecTrapsTest {
    private static final int MEBIBYTE = 1 << 20;
    private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start().listen(0);

    @AutoClose
    private final Relay relay =
            new Relay(Endpoint.parse(host.endpoint()).orElseThrow().port());

    private final List<String> listenerThreads = new CopyOnWriteArrayList<>();

    @AutoClose
    private final FlintlockClient client = connect()
            .callListener(call -> listenerThreads.add(Thread.currentThread().getName()))
            .build();

    private final String uid = client.create(SPEC).uid();

    private FlintlockClient.Builder connect() {
        return FlintlockClient.builder().access(HostAccess.ofPlaintext("127.0.0.1:" + relay.port()));
    }

    private void onCat() {
        host.onExec(command -> true, process -> {
            process.stdin().transferTo(process.stdout());
            return 0;
        });
    }

    @Test
    void oneThreadMayWriteAllInputBeforeItReads() throws IOException {
        onCat();
        byte[] input = new byte[32 * MEBIBYTE];
        new Random(18).nextBytes(input);
        ByteArrayOutputStream output = new ByteArrayOutputStream();

        try (RunningCommand cat = client.start(uid, Command.of("cat"))) {
            cat.stdin().write(input);
            cat.stdin().close();
            assertThat(cat.await(output, NOWHERE).exitCode()).isZero();
        }

        assertThat(Arrays.equals(output.toByteArray(), input)).isTrue();
        assertThat(listenerThreads).hasSize(2).noneMatch(name -> name.startsWith("grpc"));
    }

    @Test
    void aWriteEndsAtTheTimeoutWhenNoMoreOutputFits() {
        onCat();
        try (FlintlockClient small = connect().maxReplyBytes(MEBIBYTE).build();
                RunningCommand cat = small.start(uid, Command.of("cat").withTimeout(Duration.ofSeconds(1)))) {
            assertThatThrownBy(() -> cat.stdin().write(new byte[32 * MEBIBYTE]))
                    .hasMessageContainingAll("timeout of 1s", "another thread");
        }
    }

    @Test
    void aWriteToACommandThatHasExitedSaysHow() {
        host.onExec(
                "tar",
                CommandResult.of(2, "").withStderrBytes(("x".repeat(200_000) + "tar: No space left").getBytes(UTF_8)));

        try (RunningCommand tar = client.start(uid, Command.of("tar"))) {
            assertThatThrownBy(() -> tar.stdin().write(new byte[32 * MEBIBYTE]))
                    .isInstanceOf(IOException.class)
                    .hasMessageStartingWith("The command has exited with code 2: ")
                    .hasMessageEndingWith("No space left")
                    .message()
                    .hasSizeLessThan(2_000);
            assertThat(tar.await(NOWHERE, NOWHERE).exitCode()).isEqualTo(2);
        }
    }

    @Test
    void aHostThatDiesInMidCommandIsNotSaidToWantTls() {
        host.onExec(command -> true, process -> {
            relay.cut();
            return process.stdin().read();
        });

        assertThat(failureOf(() -> client.start(uid, Command.of("make")).await(NOWHERE, NOWHERE)))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageNotContaining("TLS");
    }

    @Test
    void aTimeoutLeadsToANewConnectionAndLeavesCommandsRunning() throws IOException {
        onCat();
        try (FlintlockClient quick = connect().timeout(Duration.ofSeconds(1)).build()) {
            eventually(() -> assertThatNoException().isThrownBy(quick::list));
            RunningCommand cat = quick.start(uid, Command.of("cat"));
            eventually(() -> assertThat(host.commands()).hasSize(1));
            int connections = relay.accepted();
            relay.stall();

            assertThat(failureOf(quick::list)).hasMessageContaining("no answer");
            assertThat(quick.list()).hasSize(1);
            assertThat(relay.accepted()).isEqualTo(connections + 1);

            relay.resume();
            cat.stdin().close();
            assertThat(cat.await(NOWHERE, NOWHERE).exitCode()).isZero();
        }
    }

    @Test
    void manyWaitsDialADeadHostNoMoreOftenThanOne() {
        host.takeDown();
        int before = relay.accepted();
        long start = System.nanoTime();

        Specs.inParallel(16, i -> failureOf(() -> client.awaitCreated(uid, Duration.ofSeconds(1))));

        long allowed = 3 + Duration.ofNanos(System.nanoTime() - start).dividedBy(Duration.ofMillis(250));
        assertThat(relay.accepted() - before).isBetween(1, (int) allowed);
    }

    @Test
    void aHundredMebibytesOfOutputFitASmallHeap() throws IOException, InterruptedException {
        host.onExec(command -> true, process -> {
            for (int i = 0; i < Integer.parseInt(process.command().program()); i++) {
                process.stdout().write(new byte[MEBIBYTE]);
            }
            return 0;
        });

        Process program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Collector.class.getName(),
                        host.endpoint(),
                        uid)
                .redirectErrorStream(true)
                .start();

        assertThat(program.inputReader(UTF_8).lines().toList())
                .contains(String.valueOf(100 * MEBIBYTE), "OutcomeUnknown");
        assertThat(program.waitFor()).isZero();
    }

    static final class Collector {
        private Collector() {}

        public static void main(String[] args) {
            try (FlintlockClient client = FlintlockClient.connect(HostAccess.ofPlaintext(args[0]))) {
                System.out.println(client.exec(args[1], Command.of("100")).stdoutBytes().length);
                client.exec(args[1], Command.of("250"));
            } catch (MicrovmException e) {
                System.out.println(e.reason());
            }
        }
    }
}
