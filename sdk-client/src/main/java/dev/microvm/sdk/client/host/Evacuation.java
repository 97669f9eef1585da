package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A drain or an abandonment that has begun. It makes progress only while a caller waits on it or repeats the call that
 * began it.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Evacuation {
    /** Returns the current progress, without changing anything. */
    EvacuationStatus status();

    /**
     * Takes each step as it becomes safe, until the host has no machines and their replacements are running. It keeps
     * waiting through outages.
     *
     * @throws WaitTimeoutException if time runs out. The message says what each cluster is waiting for
     * @throws WaitFailedException if only {@linkplain EvacuationStatus#refused() refused} clusters remain, or the host
     *     has been restored
     */
    EvacuationStatus await(Duration timeout);

    /** Like {@link #await(Duration)}, but also calls a listener on this thread with each new status. */
    EvacuationStatus await(Duration timeout, Consumer<? super EvacuationStatus> progress);
}
