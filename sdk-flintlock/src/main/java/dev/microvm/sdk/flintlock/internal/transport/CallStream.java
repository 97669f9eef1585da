package dev.microvm.sdk.flintlock.internal.transport;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.SynchronizationContext;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A streaming call as blocking reads and writes, with back-pressure both ways. One thread may read while another
 * writes, and any may close.
 */
public final class CallStream<Q, R> implements AutoCloseable {
    static final int CHUNK_BYTES = 32 * 1024;

    /** How many replies may wait for the reader. */
    private static final int READ_AHEAD = 4;

    public static final Deadline NEVER = Deadline.after(ChronoUnit.FOREVER.getDuration());

    private final ClientCall<Q, R> call;
    private final String activity;
    private final Function<Status, MicrovmException> translate;
    private final Consumer<R> onArrival;

    /**
     * Runs when the call ends, and returns the task that notifies the call listener. The task runs once, on whichever
     * thread starts it first.
     */
    private final BiFunction<CallStream<Q, R>, @Nullable Reason, RunnableFuture<?>> onEnd;

    /**
     * Serializes access to the gRPC call, which is not thread-safe. A lock would not do, because gRPC may call back on
     * the calling thread.
     */
    private final SynchronizationContext serial =
            new SynchronizationContext((thread, e) -> end(Status.INTERNAL.withCause(e)));

    private final Queue<Q> unsent = new ArrayDeque<>();
    private final Queue<R> unread = new ArrayDeque<>();
    private final AtomicBoolean ending = new AtomicBoolean();

    /** How many replies have been asked for and not yet read. */
    private int window = READ_AHEAD;

    private @Nullable RunnableFuture<?> report;
    private boolean ended;
    private boolean cancelled;
    private @Nullable MicrovmException failure;

    CallStream(
            ClientCall<Q, R> call,
            String activity,
            Consumer<R> onArrival,
            Function<Status, MicrovmException> translate,
            BiFunction<CallStream<Q, R>, @Nullable Reason, RunnableFuture<?>> onEnd) {
        this.onArrival = onArrival;
        this.call = call;
        this.activity = activity;
        this.translate = translate;
        this.onEnd = onEnd;
    }

    void start() {
        serial.execute(() -> {
            call.start(new Events(), new Metadata());
            call.request(READ_AHEAD);
        });
    }

    /** Queues a request and returns at once. */
    public void send(Q request) {
        synchronized (this) {
            if (!ended) {
                unsent.add(request);
            }
        }
        serial.execute(this::drain);
    }

    /** Queues bytes as requests of a size that hosts accept, and returns at once. */
    public void send(ByteString bytes, Function<ByteString, Q> request) {
        for (int from = 0; from < bytes.size(); from += CHUNK_BYTES) {
            send(request.apply(bytes.substring(from, Math.min(bytes.size(), from + CHUNK_BYTES))));
        }
    }

    /** Sends the only request of a call that takes one. */
    public void sendOnly(Q request) {
        serial.execute(() -> {
            call.sendMessage(request);
            call.halfClose();
        });
    }

    private void drain() {
        for (Q request = nextToSend(); request != null; request = nextToSend()) {
            call.sendMessage(request);
        }
    }

    private @Nullable Q nextToSend() {
        boolean ready = call.isReady();
        synchronized (this) {
            notifyAll();
            return ready ? unsent.poll() : null;
        }
    }

    /**
     * Blocks until the transport has taken every queued request, and returns false if the call ends or the deadline
     * comes first. It keeps buffering replies while {@code mayBuffer} is true, because the host may not read until it
     * has finished writing.
     */
    public boolean awaitSent(BooleanSupplier mayBuffer, Deadline deadline) {
        while (true) {
            await(() -> unsent.isEmpty() || (unread.size() >= window && mayBuffer.getAsBoolean()), deadline);
            synchronized (this) {
                if (ended || unsent.isEmpty() || deadline.hasPassed()) {
                    return !ended && unsent.isEmpty();
                }
                window += READ_AHEAD;
            }
            call.request(READ_AHEAD);
        }
    }

    public synchronized boolean hasEnded() {
        return ended;
    }

    /**
     * Blocks for the next reply, and returns null when the host has ended the call successfully.
     *
     * @throws CancellationException if the stream was closed
     */
    public @Nullable R next() {
        await(() -> !unread.isEmpty(), NEVER);
        if (isExhausted()) {
            awaitReport();
        }
        R reply;
        boolean wantsMore;
        synchronized (this) {
            reply = unread.poll();
            wantsMore = window == READ_AHEAD;
            window = Math.max(READ_AHEAD, window - 1);
            if (cancelled) {
                throw new CancellationException("Cancelled: " + activity);
            }
            if (reply == null && failure != null) {
                throw failure;
            }
        }
        if (reply != null && wantsMore) {
            call.request(1);
        }
        return reply;
    }

    private synchronized boolean isExhausted() {
        return ended && unread.isEmpty();
    }

    /**
     * Waits until the call listener has been notified, so that this precedes the caller's return as it does for a unary
     * call.
     */
    private void awaitReport() {
        RunnableFuture<?> task;
        synchronized (this) {
            task = report;
        }
        try {
            if (task != null) {
                task.run();
                task.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns why the call failed, if it has. */
    public synchronized Optional<MicrovmException> failure() {
        return Optional.ofNullable(failure);
    }

    private void await(BooleanSupplier condition, Deadline deadline) {
        try {
            synchronized (this) {
                while (!ended && !condition.getAsBoolean() && !deadline.hasPassed()) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
                }
            }
        } catch (InterruptedException e) {
            close();
            throw Interruptions.restore(e, "trying to " + activity);
        }
    }

    /** Cancels the call unless it has ended. The listener sees no failure in that, since the caller chose it. */
    @Override
    public void close() {
        synchronized (this) {
            cancelled = true;
        }
        end(Status.OK);
        serial.execute(() -> call.cancel("closed by the caller", null));
        awaitReport();
    }

    private void end(Status status) {
        if (ending.getAndSet(true)) {
            return;
        }
        MicrovmException translated = status.isOk() ? null : translate.apply(status);
        RunnableFuture<?> reported = onEnd.apply(this, translated == null ? null : translated.reason());
        synchronized (this) {
            report = reported;
            ended = true;
            failure = translated;
            unsent.clear();
            notifyAll();
        }
    }

    private final class Events extends ClientCall.Listener<R> {
        @Override
        public void onMessage(R reply) {
            onArrival.accept(reply);
            synchronized (CallStream.this) {
                unread.add(reply);
                CallStream.this.notifyAll();
            }
        }

        @Override
        public void onReady() {
            serial.execute(CallStream.this::drain);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            end(status);
        }
    }
}
