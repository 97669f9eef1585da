package dev.microvm.sdk.flintlock.internal.transport;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.model.error.MicrovmException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Writes bytes as the requests of a call. A write blocks while the host is not taking more. */
public final class RequestOutput<Q> extends OutputStream {
    private final CallStream<Q, ?> stream;
    private final Function<ByteString, Q> request;
    private final Runnable onClose;
    private final AtomicBoolean closed = new AtomicBoolean();

    public RequestOutput(CallStream<Q, ?> stream, Function<ByteString, Q> request, Runnable onClose) {
        this.stream = stream;
        this.request = request;
        this.onClose = onClose;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (closed.get()) {
            throw new IOException("The stream is closed");
        }
        if (!awaitSent()) {
            throw stream.failure()
                    .map(e -> new IOException(e.getMessage(), e))
                    .orElseGet(() -> new IOException("The call has ended"));
        }
        stream.send(ByteString.copyFrom(bytes, offset, length), request);
        awaitSent();
    }

    private boolean awaitSent() throws IOException {
        try {
            return stream.awaitSent();
        } catch (MicrovmException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            onClose.run();
        }
    }
}
