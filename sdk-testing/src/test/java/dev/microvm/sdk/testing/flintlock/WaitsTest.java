package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.IMAGE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.MicrovmStatus;
import dev.microvm.sdk.flintlock.WaitOptions;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WaitsTest {
    /** What the host does after each of the client's next calls. */
    private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start().holdCreates();

    @AutoClose
    private final FlintlockClient client = host.clientBuilder(host.access())
            .callListener(call -> Optional.ofNullable(steps.poll()).ifPresent(Runnable::run))
            .build();

    private final String uid = client.create(SPEC).uid();

    @Test
    void aWaitSurvivesAHostOutage() {
        steps.addAll(List.of(host::takeDown, () -> host.failAttempt(uid), host::bringUp, () -> host.advance(uid)));

        assertThat(client.awaitCreated(uid, PATIENCE).status())
                .extracting(MicrovmStatus::state, MicrovmStatus::retries)
                .containsExactly(MicrovmState.CREATED, 0);
    }

    @Test
    void aTimeoutSaysWhatWasLastSeen() {
        assertThat(failureOf(() -> client.awaitCreated(uid, Duration.ZERO)))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContainingAll(uid, "state=pending");
        assertThat(failureOf(() -> client.awaitDeleted(uid, Duration.ZERO))).isInstanceOf(WaitTimeoutException.class);
    }

    @Test
    void aWaitCanGiveUpAfterSomeOfTheHostsRetries() {
        steps.addAll(Collections.nCopies(10, () -> host.failAttempt(uid)));

        assertThat(failureOf(
                        () -> client.awaitCreated(uid, WaitOptions.of(PATIENCE).withMaxRetries(2))))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("state=pending, retries=3");
    }

    @Test
    void aWaitEndsAtOnceWhenItsGoalCanNoLongerBeMet() {
        host.failPulls(IMAGE).resume();
        assertThat(failureOf(() -> client.awaitCreated(uid, PATIENCE)))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("state=failed, retries=11");
        host.holdDeletes();
        client.delete(uid);
        assertThat(failureOf(() -> client.awaitCreated(uid, PATIENCE))).hasMessageContaining("being deleted");
        host.vanish(uid);
        assertThat(failureOf(() -> client.awaitCreated(uid, PATIENCE))).hasMessageContaining("no such microVM");
    }

    @Test
    void aDeletionThatKeepsFailingStaysDeleting() {
        host.holdDeletes();
        client.delete(uid);
        host.fail(uid);
        assertThat(client.get(uid).state()).isEqualTo(MicrovmState.DELETING);

        steps.add(host::resume);
        client.awaitDeleted(uid, PATIENCE);
        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void aDeleteThatTheHostForgetsIsSentAgain() {
        host.forgetNextDelete();

        client.deleteAndWait(uid, PATIENCE);

        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void theAgentIsWaitedForWhileTheGuestBoots() {
        host.holdGuestAgents().advance(uid);
        assertThat(failureOf(() -> client.awaitGuestAgent(uid, Duration.ZERO)))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContaining("handshake");

        steps.addAll(List.of(() -> {}, host::resume));
        client.awaitGuestAgent(uid, PATIENCE);
        assertThat(host.commands()).extracting(Command::program).containsExactly("true");
    }

    @Test
    void aMicrovmWithoutAnAgentIsNotWaitedFor() {
        host.resume();
        String without = client.create(SPEC.withAllowGuestAgent(false)).uid();

        assertThat(failureOf(() -> client.awaitGuestAgent(without, PATIENCE)))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("allowGuestAgent");
    }
}
