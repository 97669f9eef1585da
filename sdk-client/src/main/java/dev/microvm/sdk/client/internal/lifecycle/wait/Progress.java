package dev.microvm.sdk.client.internal.lifecycle.wait;

import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes a status on to a wait's listener if its one-line summary differs from the previous one. */
public final class Progress implements Consumer<ClusterStatus> {
    private final Consumer<? super ClusterStatus> listener;
    private @Nullable ClusterStatus told;

    public Progress(Consumer<? super ClusterStatus> listener) {
        this.listener = listener;
    }

    @Override
    public void accept(ClusterStatus status) {
        if (told == null || !(status.toString().equals(told.toString()) || isEndOfUpgrade(told, status))) {
            told = status;
            listener.accept(status);
        }
    }

    /**
     * Tells whether an apparent scaling is only the end of an upgrade. Once the last old machine has gone, the counters
     * lag for a moment, just as they do after a scale-down.
     */
    private static boolean isEndOfUpgrade(ClusterStatus before, ClusterStatus now) {
        return before.phase().equals(ClusterPhase.UPGRADING)
                && now.phase().equals(ClusterPhase.SCALING)
                && Stream.of(now.controlPlane(), now.workers())
                        .allMatch(
                                counts -> counts.current() == counts.desired() && counts.running() == counts.desired());
    }
}
