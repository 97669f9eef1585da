package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A drain or an abandonment that has begun. It goes on only while someone waits on it or repeats the call that began it.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Evacuation {
    /** Returns how far it is. This changes nothing. */
    EvacuationStatus status();

    /**
     * Takes each step as it becomes safe, until the host has no machine and their successors run. It waits out outages.
     *
     * @throws WaitTimeoutException if time runs out, with what each cluster waits for
     * @throws WaitFailedException if all that is left are {@linkplain EvacuationStatus#refused() refused} clusters, or the
     *     host has been restored
     */
    EvacuationStatus await(Duration timeout);

    /** Does {@link #await(Duration)}, telling a listener on this thread of each new status. */
    EvacuationStatus await(Duration timeout, Consumer<? super EvacuationStatus> progress);
}
