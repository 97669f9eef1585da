package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.RunningCommand;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchTest {
    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start();

    @AutoClose
    private final FlintlockClient client = host.client();

    @Test
    void closeDeletesOnAnInterruptedThreadAndMayBeRepeated() {
        host.onExec("make", CommandResult.of(0, "built"));
        RunningMicrovm vm = client.launch(SPEC, PATIENCE);
        assertThat(vm.exec(Command.shell("cd /src && CC=gcc make test")).stdout())
                .isEqualTo("built");
        assertThat(vm.exec(Command.shell("echo make")).exitCode()).isEqualTo(127);
        host.forgetNextDelete();

        Thread.currentThread().interrupt();
        vm.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(host.microvms()).isEmpty();
        host.takeDown();
        vm.close();
        assertThatThrownBy(() -> vm.exec(Command.of("true"))).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aCloseThatFailedCanBeRepeated() {
        RunningMicrovm vm = client.launch(SPEC, PATIENCE);
        host.takeDown();
        assertThat(failureOf(vm::close)).isInstanceOf(UnavailableException.class);

        host.bringUp();
        vm.close();

        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void closingTheClientDeletesWhatItLaunchedAndNothingElse() {
        client.launch(SPEC, PATIENCE);
        String kept = client.create(SPEC).uid();

        client.close();

        assertThat(host.microvms()).map(Microvm::uid).containsExactly(kept);
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                row("a bad image", host -> host.failPulls(Specs.IMAGE), "attempts to start it have failed"),
                row("a full host", host -> host.capacity(HostCapacity.of(1, 4096)), "attempts to start it have failed"),
                row("a slow start", FakeFlintlock::holdCreates, "to be created"),
                row("a silent agent", FakeFlintlock::holdGuestAgents, "to run its guest agent"),
                row("an old host", FakeFlintlock::actAsOldRelease, "v0.13.0"),
                row("a host without exec", FakeFlintlock::disableGuestServices, "--enable-exec-api"));
    }

    private static Arguments row(String name, Consumer<FakeFlintlock> fault, String message) {
        return Arguments.argumentSet(name, fault, message);
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aLaunchThatFailsLeavesNothing(Consumer<FakeFlintlock> fault, String message) {
        client.launch(SPEC, PATIENCE).close();
        List<Microvm> changes = new CopyOnWriteArrayList<>();
        fault.accept(host.onChange(changes::add));

        MicrovmException failure = failureOf(() -> client.launch(SPEC, Duration.ofSeconds(1)));

        assertThat(failure).hasMessageContaining(message);
        assertThat(host.microvms()).isEmpty();
        assertThat(changes.isEmpty()).isEqualTo(failure.reason().equals(Reason.UNSUPPORTED));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pending", "created"})
    void anInterruptDeletesTheMicrovm(String state) {
        Thread caller = Thread.currentThread();
        host.holdGuestAgents().onChange(vm -> {
            if (vm.state().value().equals(state)) {
                caller.interrupt();
            }
        });

        MicrovmException failure = failureOf(() -> client.launch(SPEC, PATIENCE));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.reason()).isEqualTo(Reason.INTERRUPTED);
        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void aFailedDeletionDoesNotHideTheFirstFailure() {
        try (FlintlockClient impatient = host.clientBuilder(host.access())
                .callListener(call -> {
                    if (call.verb().equals("get")) {
                        host.takeDown();
                    }
                })
                .build()) {
            host.failPulls(Specs.IMAGE);

            MicrovmException failure = failureOf(() -> impatient.launch(SPEC, PATIENCE));

            assertThat(failure).isInstanceOf(WaitFailedException.class);
            assertThat(failure.getSuppressed()).singleElement().isInstanceOf(UnavailableException.class);
        }
    }

    @Test
    void aCommandEndsWithItsMicrovm() {
        host.onExec(
                command -> command.program().equals("cat"),
                process -> process.stdin().read());
        RunningMicrovm vm = client.launch(SPEC, PATIENCE);
        RunningCommand cat = vm.start(Command.of("cat"));

        vm.close();

        assertThat(failureOf(() -> cat.await(OutputStream.nullOutputStream(), OutputStream.nullOutputStream())))
                .isInstanceOf(OutcomeUnknownException.class);
    }
}
