package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Waits for microVMs to reach a state. Hosts have no watch API, so the waits poll. */
final class Waits {
    /** The minimum time for one poll, even if the wait has less left, so that a timeout of zero still polls once. */
    private static final Duration MIN_POLL_TIMEOUT = Duration.ofSeconds(1);

    private static final String SLOW_DELETION =
            "; a host deletes a microVM that was failing only when its next attempt is due, which takes up to 220s";

    private static final Command PROBE = Command.of("true").withTimeout(Duration.ofSeconds(5));

    private final Connection connection;
    private final Inventory inventory;

    Waits(Connection connection, Inventory inventory) {
        this.connection = connection;
        this.inventory = inventory;
    }

    Microvm created(String uid, WaitOptions options) {
        Wait wait = new Wait(uid, "be created", options.timeout());
        return wait.until(() -> wait.pollForCreated(options.maxRetries().orElse(Integer.MAX_VALUE)));
    }

    void guestAgent(String uid, Duration timeout) {
        Wait wait = new Wait(uid, "run its guest agent", timeout);
        wait.until(() -> wait.pollForCreated(Integer.MAX_VALUE).map(vm -> {
            if (!vm.spec().allowGuestAgent()) {
                throw wait.failed("its spec does not have allowGuestAgent, or the host is older than v0.11.0");
            }
            return ExecCall.collect(connection, uid, PROBE, wait.callDeadline());
        }));
    }

    void deleted(String uid, Duration timeout) {
        Wait wait = new Wait(uid, "be deleted", timeout);
        wait.until(() -> wait.poll().isEmpty() ? Optional.of(uid) : Optional.empty());
    }

    void deleteAndWait(String uid, Duration timeout) {
        Wait wait = new Wait(uid, "be deleted", timeout);
        wait.until(() -> {
            Optional<Microvm> vm = wait.poll();
            if (vm.isPresent() && !vm.get().state().equals(MicrovmState.DELETING)) {
                inventory.delete(uid, wait.callDeadline());
                vm = wait.poll();
            }
            return vm.isEmpty() ? Optional.of(uid) : Optional.empty();
        });
    }

    /** One wait for one microVM. */
    private final class Wait {
        private final String uid;
        private final String goal;
        private final Deadline deadline;
        private String lastSeen = "nothing";
        private boolean deleting;

        Wait(String uid, String goal, Duration timeout) {
            this.uid = uid;
            this.goal = "microVM " + uid + " on " + connection.endpoint() + " to " + goal;
            this.deadline = Deadline.after(timeout);
        }

        <T> T until(Supplier<Optional<T>> step) {
            for (int round = 1; ; round++) {
                MicrovmException away = null;
                try {
                    Optional<T> result = step.get();
                    if (result.isPresent()) {
                        return result.get();
                    }
                } catch (UnavailableException | OutcomeUnknownException e) {
                    away = e;
                }
                if (deadline.hasPassed()) {
                    throw new WaitTimeoutException(
                            deadline.timedOut("waiting for " + goal) + "; last seen: " + lastSeen
                                    + (deleting ? SLOW_DELETION : "")
                                    + (away == null ? "" : "; " + away.getMessage()),
                            away);
                }
                Backoff.pause(
                        shorter(connection.limits().backoff().after(round), deadline.remaining()),
                        "waiting for " + goal);
            }
        }

        Deadline callDeadline() {
            Duration left = Collections.max(List.of(deadline.remaining(), MIN_POLL_TIMEOUT));
            return Deadline.after(shorter(left, connection.limits().timeout()));
        }

        Optional<Microvm> poll() {
            try {
                Microvm vm = inventory.getOnce(uid, callDeadline(), 1);
                lastSeen = "state=" + vm.state() + ", retries=" + vm.status().retries();
                deleting = vm.state().equals(MicrovmState.DELETING);
                return Optional.of(vm);
            } catch (NotFoundException e) {
                return Optional.empty();
            }
        }

        Optional<Microvm> pollForCreated(int maxRetries) {
            Microvm vm = poll().orElseThrow(() -> failed("the host has no such microVM"));
            if (vm.state().equals(MicrovmState.CREATED)) {
                return Optional.of(vm);
            }
            if (vm.state().equals(MicrovmState.DELETING)) {
                throw failed("it is being deleted");
            }
            if (vm.state().equals(MicrovmState.FAILED) || vm.status().retries() > maxRetries) {
                throw failed(
                        "the host's attempts to start it have failed (" + lastSeen + "). Only the host's log says why;"
                                + " the usual causes are an image that cannot be pulled and a missing bridge");
            }
            return Optional.empty();
        }

        WaitFailedException failed(String why) {
            return new WaitFailedException("Gave up waiting for " + goal + ": " + why);
        }
    }

    private static Duration shorter(Duration first, Duration second) {
        return first.compareTo(second) <= 0 ? first : second;
    }
}
