package dev.microvm.sdk.flintlock.internal.transport;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** Writes bytes as the requests of a call. A write blocks while the host is not taking more. */
public abstract class RequestOutput<Q> extends OutputStream {
    private final CallStream<Q, ?> stream;
    private final Deadline deadline;
    private final AtomicBoolean closed = new AtomicBoolean();

    protected RequestOutput(CallStream<Q, ?> stream, Deadline deadline) {
        this.stream = stream;
        this.deadline = deadline;
    }

    protected abstract Q request(ByteString bytes);

    /** Tells whether a blocked write may take in more replies than the reader has asked for. */
    protected boolean mayBuffer() {
        return false;
    }

    /** Returns the message for a write to a call that accepts no more input but has not failed. */
    protected String whyEnded() {
        return "The call has ended";
    }

    protected void onClose() {}

    @Override
    public final void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public final void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (closed.get()) {
            throw new IOException("The stream is closed");
        }
        for (int done = 0; done < length; done += CallStream.CHUNK_BYTES) {
            if (!awaitSent()) {
                throw stream.failure()
                        .map(e -> new IOException(e.getMessage(), e))
                        .orElseGet(() -> new IOException(whyEnded()));
            }
            stream.send(request(
                    ByteString.copyFrom(bytes, offset + done, Math.min(CallStream.CHUNK_BYTES, length - done))));
        }
        awaitSent();
    }

    private boolean awaitSent() throws IOException {
        try {
            return stream.awaitSent(this::mayBuffer, deadline);
        } catch (MicrovmException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public final void close() {
        if (!closed.getAndSet(true)) {
            onClose();
        }
    }
}
