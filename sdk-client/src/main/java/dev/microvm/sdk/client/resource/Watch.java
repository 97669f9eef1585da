package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Optional;

/**
 * A running subscription to changes. The caller closes it; closing the client does so too.
 *
 * <p>The listener is called for one event at a time, in order, on a daemon thread that reads nothing more until it
 * returns. What it throws is logged. The watch reconnects by itself. If it was away so long that the server forgot
 * the events between, it lists again and reports the differences, deletions included.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Watch extends AutoCloseable {
    /** Returns why the watch is out of touch with the server, if it is. It keeps trying regardless. */
    Optional<MicrovmException> failure();

    /** Stops the events. It waits for a listener that is running on another thread, and none is called afterwards. */
    @Override
    void close();
}
