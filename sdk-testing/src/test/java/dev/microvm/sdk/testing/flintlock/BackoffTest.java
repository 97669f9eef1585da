package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.IMAGE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests the fake host with a real host's back-off. The figures are those of flintlockd v0.11.0. */
class BackoffTest {
    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start().retryWithBackoff().failPulls(IMAGE);

    @AutoClose
    private final FlintlockClient client = host.client();

    private final String uid = client.create(SPEC).uid();

    private String after(int seconds) {
        host.advanceClock(Duration.ofSeconds(seconds));
        return client.find(uid).map(BackoffTest::progress).orElse("gone");
    }

    private static String progress(Microvm vm) {
        return vm.state() + " " + vm.status().retries() + " v" + vm.version();
    }

    @Test
    void aBadImageStaysPendingThroughItsRetries() {
        assertThat(List.of(after(0), after(19), after(1), after(40), after(1039), after(1), after(9999)))
                .containsExactly(
                        "pending 1 v2",
                        "pending 1 v2",
                        "pending 2 v3",
                        "pending 3 v4",
                        "pending 10 v11",
                        "failed 11 v13",
                        "failed 11 v13");
    }

    @Test
    void aDeletionWaitsForTheBackoffAndATimeoutSaysSo() {
        after(1100);

        assertThat(failureOf(() -> client.deleteAndWait(uid, Duration.ZERO)))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContaining("up to 220s");
        assertThat(List.of(after(219), after(1))).containsExactly("deleting 0 v14", "gone");
    }

    @Test
    void aValidMicrovmIsCreatedAndDeletedAtOnce() {
        String sound = client.create(SPEC.withRootVolume(VolumeSpec.ofImage("root", "registry.example/other:1")))
                .uid();
        assertThat(host.hasWorkingGuest(sound)).isTrue();

        client.deleteAndWait(sound, PATIENCE);
        assertThat(host.microvms()).extracting(Microvm::uid).containsExactly(uid);
    }

    @Test
    void listenersSeeEveryAttemptOfOneLongStep() {
        List<Integer> retries = new ArrayList<>();
        host.onChange(vm -> retries.add(vm.status().retries()));

        after(200);

        assertThat(retries).containsExactly(2, 3, 4, 5);
    }

    @Test
    void aHoldOutlastsTheBackoffAndTheBackoffOutlastsAHold() {
        host.holdCreates();
        assertThat(after(100)).isEqualTo("pending 1 v2");
        host.resume();
        host.resume();
        assertThat(after(0)).isEqualTo("pending 2 v3");
    }

    @Test
    void theClockDoesNotGoBack() {
        assertThatIllegalArgumentException().isThrownBy(() -> after(-1));
    }
}
