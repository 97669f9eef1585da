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
    /** Returns the stream of bytes from the guest. Closing this stream closes the tunnel. */
    InputStream input();

    /**
     * Returns the stream of bytes to the guest. Closing it sends nothing to the host, because the host would then drop
     * data that you have not read yet.
     */
    OutputStream output();

    /** Closes the tunnel. Any thread may call this. */
    @Override
    void close();
}
