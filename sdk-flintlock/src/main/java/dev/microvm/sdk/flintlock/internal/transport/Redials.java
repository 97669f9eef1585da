package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.internal.support.time.Deadline;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import java.time.Duration;

/** Decides when a channel that the SDK opened dials again, however many calls fail on it. */
final class Redials {
    private final ManagedChannel channel;
    private final Duration interval;
    private Deadline nextDial = Deadline.after(Duration.ZERO);
    private long connectedNanos = System.nanoTime();

    Redials(ManagedChannel channel, Duration interval) {
        this.channel = channel;
        this.interval = interval;
    }

    /**
     * Resets gRPC's reconnect back-off, at most once per interval. gRPC waits up to two minutes between dials, and
     * would fail calls long after the host is back.
     */
    void failed() {
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE && takeTurn()) {
            channel.resetConnectBackoff();
        }
    }

    /**
     * Makes later calls use a new connection, because this one may be dead. Running commands continue on the old one.
     */
    void timedOut(long startNanos) {
        if (channel.getState(false) == ConnectivityState.READY && isFirstSince(startNanos)) {
            channel.enterIdle();
        }
    }

    private synchronized boolean takeTurn() {
        boolean isDue = nextDial.hasPassed();
        if (isDue) {
            nextDial = Deadline.after(interval);
        }
        return isDue;
    }

    /**
     * Tells whether this is the first timeout on the current connection. A call that began on an earlier connection
     * does not count.
     */
    private synchronized boolean isFirstSince(long startNanos) {
        boolean isFirst = startNanos - connectedNanos >= 0;
        if (isFirst) {
            connectedNanos = System.nanoTime();
        }
        return isFirst;
    }
}
