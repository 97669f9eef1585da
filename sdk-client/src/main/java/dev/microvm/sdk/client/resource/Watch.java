package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Optional;

/**
 * A running subscription to changes. The caller closes it; closing the client does so too.
 *
 * <p>The listener is called for one event at a time, in order, on a daemon thread that no request needs, so it
 * may block. Events queue up meanwhile, and beyond 10,000 the watch stops reading. Whatever it throws is logged. The watch reconnects by itself. If it was away so long that the server forgot
 * the events between, it lists again and reports the differences, deletions included.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Watch extends AutoCloseable {
    /** Returns why the watch is out of touch with the server, if it is. It keeps trying regardless. */
    Optional<MicrovmException> failure();

    /** Stops the events, so that no listener is called afterwards. It waits up to two seconds for one that is running on
     * another thread, and then interrupts it. */
    @Override
    void close();
}
