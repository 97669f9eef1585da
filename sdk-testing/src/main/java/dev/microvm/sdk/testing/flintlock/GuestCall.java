package dev.microvm.sdk.testing.flintlock;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The host's end of a call to a guest, as blocking streams with back-pressure for a script to use. */
abstract class GuestCall<Q, R> implements StreamObserver<Q> {
    private static final int CHUNK_BYTES = 32 * 1024;

    private final ServerCallStreamObserver<R> replies;
    private final String eofAtStart;

    /** Guards the replies, and is taken before this object's own lock if both are. */
    private final Object sending = new Object();

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private boolean inputEnded;
    private boolean started;
    private long wakeUps;

    GuestCall(StreamObserver<R> replies, String eofAtStart) {
        this.replies = (ServerCallStreamObserver<R>) replies;
        this.eofAtStart = eofAtStart;
        this.replies.disableAutoRequest();
        this.replies.setOnReadyHandler(this::wake);
        this.replies.setOnCancelHandler(this::markEnded);
        this.replies.request(1);
    }

    /** Handles the first request. It may throw a {@code StatusRuntimeException} to end the call. */
    abstract void start(Q request);

    /** Returns the input in a later request, which may be none. */
    abstract ByteString input(Q request);

    /** Handles the caller's half-close, if it comes after the first request. */
    abstract void halfClosed();

    @Override
    public final void onNext(Q request) {
        ByteString input = ByteString.EMPTY;
        if (started) {
            input = input(request);
        } else {
            started = true;
            try {
                start(request);
            } catch (StatusRuntimeException e) {
                end(e.getStatus());
                return;
            }
        }
        if (!offer(input)) {
            replies.request(1);
        }
    }

    /** Hands input to the script. The next request is fetched once the script has read all of it. */
    private synchronized boolean offer(ByteString input) {
        if (input.isEmpty() || inputEnded) {
            return false;
        }
        unread = input.asReadOnlyByteBuffer();
        notifyAll();
        return true;
    }

    @Override
    public final void onCompleted() {
        if (started) {
            halfClosed();
        } else {
            end(Status.UNKNOWN.withDescription(eofAtStart));
        }
    }

    @Override
    public final void onError(Throwable cause) {
        markEnded();
    }

    final synchronized void endInput() {
        inputEnded = true;
        notifyAll();
    }

    /** Sends a reply at once, unless the call has ended. */
    final void send(R reply) {
        synchronized (sending) {
            if (!ended.isDone()) {
                replies.onNext(reply);
            }
        }
    }

    final void end(Status status) {
        synchronized (sending) {
            if (!markEnded()) {
                return;
            }
            if (status.isOk()) {
                replies.onCompleted();
            } else {
                replies.onError(status.asRuntimeException());
            }
        }
    }

    final void onEnd(Runnable action) {
        var unused = ended.thenRun(action);
    }

    private boolean markEnded() {
        boolean first = ended.complete(true);
        wake();
        return first;
    }

    private synchronized void wake() {
        wakeUps++;
        notifyAll();
    }

    /**
     * Waits until the transport is ready. No lock is held while asking, because the transport holds its own lock when
     * it calls back.
     */
    private void awaitReady() throws IOException {
        while (true) {
            long seen;
            synchronized (this) {
                seen = wakeUps;
            }
            if (replies.isReady() && !ended.isDone()) {
                return;
            }
            await(() -> wakeUps != seen);
        }
    }

    private synchronized void await(BooleanSupplier condition) throws IOException {
        try {
            while (!condition.getAsBoolean() && !ended.isDone()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The command was killed");
        }
        if (ended.isDone()) {
            throw new IOException("The call has ended");
        }
    }

    final OutputStream output(Function<ByteString, R> reply) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int done = 0; done < length; done += CHUNK_BYTES) {
                    awaitReady();
                    send(reply.apply(ByteString.copyFrom(bytes, offset + done, Math.min(CHUNK_BYTES, length - done))));
                }
            }
        };
    }

    final InputStream stdin() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return length == 0 ? 0 : readInput(bytes, offset, length);
            }
        };
    }

    private int readInput(byte[] bytes, int offset, int length) throws IOException {
        int count;
        synchronized (this) {
            await(() -> unread.hasRemaining() || inputEnded);
            if (!unread.hasRemaining()) {
                return -1;
            }
            count = Math.min(length, unread.remaining());
            unread.get(bytes, offset, count);
            if (unread.hasRemaining()) {
                return count;
            }
        }
        replies.request(1);
        return count;
    }
}
