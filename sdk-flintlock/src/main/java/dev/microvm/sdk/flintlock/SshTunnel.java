package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A connection to a guest's sshd as a pair of streams. It is an interface so that it can be mocked, and is not meant to
 * be implemented.
 *
 * <p>One thread may read while another writes. Both block, and fail with an {@code IOException} whose cause, where the
 * host gave one, is a {@link MicrovmException}.
 */
public interface SshTunnel extends AutoCloseable {
    /** Returns the bytes from the guest. Closing this stream closes the tunnel. */
    InputStream input();

    /** Returns the bytes to the guest. Closing this stream tells the host nothing, since it would drop unread input. */
    OutputStream output();

    /** Cuts the tunnel. Any thread may call this. */
    @Override
    void close();
}
