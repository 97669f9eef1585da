package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Optional;

/**
 * A running subscription to changes. The caller closes it; closing the client does so too.
 *
 * <p>The listener is called for one event at a time, in order, on a daemon thread that is not used for requests, so it
 * may block. Events queue up meanwhile, and beyond 10,000 the watch stops reading. Anything that the listener throws is
 * logged. The watch reconnects by itself. If it was disconnected for so long that its resource version has expired, it
 * lists again and reports the differences, deletions included.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Watch extends AutoCloseable {
    /** Returns the error that is keeping the watch from receiving events, if there is one. The watch keeps retrying. */
    Optional<MicrovmException> failure();

    /**
     * Stops the events, so that no listener is called afterwards. It waits up to two seconds for a listener that is
     * running on another thread, and then interrupts it.
     */
    @Override
    void close();
}
