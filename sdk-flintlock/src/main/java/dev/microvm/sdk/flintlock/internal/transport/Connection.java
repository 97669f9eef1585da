package dev.microvm.sdk.flintlock.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.call.CallListeners;
import dev.microvm.sdk.model.internal.support.threads.Callbacks;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection to one host. Every call through it has a deadline, fails with a typed exception and is reported to the
 * listener.
 */
public final class Connection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private static final int PAUSES_BETWEEN_DIALS = 3;

    /** The callback executor that all clients share. It has threads only while there is work. */
    private static final Callbacks CALLBACKS = new Callbacks("flintlock-callback");

    private final String endpoint;
    private final Channel channel;
    private final @Nullable ManagedChannel owned;
    private final @Nullable Redials redials;
    private final CallLimits limits;
    private final CallOptions options;
    private final Failures failures;
    private final @Nullable CallListener listener;
    private final Set<CallStream<?, ?>> streams = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** Uses the caller's channel if there is one, and otherwise opens its own as the access says. */
    public Connection(
            @Nullable HostAccess access, @Nullable Channel given, CallLimits limits, @Nullable CallListener listener) {
        Optional<String> token = access == null ? Optional.empty() : access.token();
        this.endpoint = access == null ? requireNonNull(given).authority() : access.endpoint();
        if (token.filter(String::isEmpty).isPresent()) {
            throw new MicrovmException(Reason.CONFIGURATION, "The token for " + endpoint + " is empty");
        }
        this.owned = given == null ? Channels.open(Route.of(requireNonNull(access))) : null;
        Channel bare = Channels.outlivingContext(given == null ? requireNonNull(owned) : given);
        this.channel = token.map(text -> Channels.withToken(bare, text)).orElse(bare);
        this.redials = owned == null
                ? null
                : new Redials(owned, limits.backoff().first().multipliedBy(PAUSES_BETWEEN_DIALS));
        this.limits = limits;
        this.options = CallOptions.DEFAULT.withMaxInboundMessageSize(limits.maxReplyBytes());
        this.failures = new Failures(endpoint, access);
        this.listener = listener;
    }

    public String endpoint() {
        return endpoint;
    }

    public CallLimits limits() {
        return limits;
    }

    /** Returns the deadline for a call that starts now. */
    public Deadline deadline() {
        return Deadline.after(limits.timeout());
    }

    /** Returns the opening of a message about a failure: "Could not ... on ...: ". */
    public String lead(Action action) {
        return failures.lead(action);
    }

    /** Makes a call that is safe to repeat. */
    public <Q, R> R call(Action action, MethodDescriptor<Q, R> method, Q request) {
        Deadline deadline = deadline();
        return retrying(deadline, limits.maxAttempts(), attempt -> once(action, method, request, deadline, attempt));
    }

    /**
     * Works like {@link #call}, without blocking a thread. Dependent stages may run on a gRPC thread, so they must not
     * block.
     */
    public <Q, R> CompletableFuture<R> callLater(Action action, MethodDescriptor<Q, R> method, Q request) {
        return attemptLater(action, method, request, deadline(), 1);
    }

    private <Q, R> CompletableFuture<R> attemptLater(
            Action action, MethodDescriptor<Q, R> method, Q request, Deadline deadline, int attempt) {
        Delivery delivery = new Delivery();
        long start = System.nanoTime();
        CompletableFuture<R> reply = new CompletableFuture<>();
        ClientCalls.asyncUnaryCall(
                channel.newCall(method, optionsUntil(deadline, delivery)), request, new StreamObserver<>() {
                    @Override
                    public void onNext(R value) {
                        afterReport(call(action, attempt, start, null), () -> reply.complete(value));
                    }

                    @Override
                    public void onError(Throwable e) {
                        MicrovmException failure =
                                unaryFailure(action, Status.fromThrowable(e), deadline, delivery, start);
                        afterReport(
                                call(action, attempt, start, failure.reason()),
                                () -> reply.completeExceptionally(failure));
                    }

                    @Override
                    public void onCompleted() {}
                });
        return reply.exceptionallyCompose(failure -> pauseBeforeRetry(failure, deadline, attempt, limits.maxAttempts())
                .map(pause -> after(pause)
                        .thenCompose(paused -> attemptLater(action, method, request, deadline, attempt + 1)))
                .orElse(reply));
    }

    private void afterReport(Optional<Call> call, Runnable then) {
        if (call.isEmpty()) {
            then.run();
            return;
        }
        CALLBACKS.execute(() -> {
            report(call);
            then.run();
        });
    }

    /** Runs attempts, counted from 1, until one does not throw {@link UnavailableException} or a bound is reached. */
    public <T> T retrying(Deadline deadline, int maxAttempts, IntFunction<T> attempts) {
        for (int attempt = 1; ; attempt++) {
            try {
                return attempts.apply(attempt);
            } catch (UnavailableException e) {
                Duration pause =
                        pauseBeforeRetry(e, deadline, attempt, maxAttempts).orElseThrow(() -> e);
                Backoff.pause(pause, "waiting to call " + endpoint + " again");
            }
        }
    }

    private Optional<Duration> pauseBeforeRetry(Throwable failure, Deadline deadline, int attempt, int maxAttempts) {
        Duration pause = limits.backoff().after(attempt);
        // An attempt with almost no time left would only hide this failure behind a timeout.
        if (!(failure instanceof UnavailableException)
                || closed
                || attempt >= maxAttempts
                || pause.multipliedBy(2).compareTo(deadline.remaining()) >= 0) {
            return Optional.empty();
        }
        LOG.debug("{}; trying again in {} ms", failure.getMessage(), pause.toMillis());
        return Optional.of(pause);
    }

    /** Sends one request and waits for its reply. */
    public <Q, R> R once(Action action, MethodDescriptor<Q, R> method, Q request, Deadline deadline, int attempt) {
        Delivery delivery = new Delivery();
        CallOptions bounded = optionsUntil(deadline, delivery);
        long start = System.nanoTime();
        R reply;
        try {
            reply = ClientCalls.blockingUnaryCall(channel, method, bounded, request);
        } catch (StatusRuntimeException e) {
            MicrovmException failure = e.getCause() instanceof InterruptedException interruption
                    ? Interruptions.restore(interruption, "trying to " + action + " on " + endpoint)
                    : unaryFailure(action, e.getStatus(), deadline, delivery, start);
            report(call(action, attempt, start, failure.reason()));
            throw failure;
        }
        report(call(action, attempt, start, null));
        return reply;
    }

    /** Starts a call that streams. It is cancelled when this connection closes. */
    public <Q, R> CallStream<Q, R> open(Action action, MethodDescriptor<Q, R> method, Deadline deadline, int attempt) {
        return open(action, method, deadline, attempt, reply -> {});
    }

    /** Starts a streaming call, and passes each reply to {@code onArrival} on gRPC's thread before it is read. */
    public <Q, R> CallStream<Q, R> open(
            Action action, MethodDescriptor<Q, R> method, Deadline deadline, int attempt, Consumer<R> onArrival) {
        long start = System.nanoTime();
        Delivery delivery = new Delivery();
        CallStream<Q, R> stream = new CallStream<>(
                channel.newCall(method, optionsUntil(deadline, delivery)),
                action + " on " + endpoint,
                onArrival,
                status -> failure(action, status, deadline, delivery),
                (ended, reason) -> {
                    streams.remove(ended);
                    Optional<Call> call = call(action, attempt, start, reason);
                    FutureTask<Boolean> reported = new FutureTask<>(() -> report(call), true);
                    if (call.isPresent()) {
                        CALLBACKS.execute(reported);
                    }
                    return reported;
                });
        streams.add(stream);
        stream.start();
        if (closed) {
            stream.close();
        }
        return stream;
    }

    private CallOptions optionsUntil(Deadline deadline, Delivery delivery) {
        if (closed) {
            throw new IllegalStateException("The client for " + endpoint + " is closed");
        }
        CallOptions bounded = options.withDeadlineAfter(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
        return owned == null ? bounded : bounded.withStreamTracerFactory(delivery);
    }

    /**
     * Translates the failure of a unary call, and reconnects after a timeout. Streams do not come here: a stream that
     * reaches its deadline has only run for long, which does not suggest a dead connection.
     */
    private MicrovmException unaryFailure(
            Action action, Status status, Deadline deadline, Delivery delivery, long startNanos) {
        if (redials != null && status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
            redials.timedOut(startNanos);
        }
        return failure(action, status, deadline, delivery);
    }

    private MicrovmException failure(Action action, Status status, Deadline deadline, Delivery delivery) {
        if (redials != null) {
            redials.failed();
        }
        // A caller's channel may not notify stream tracers, so it proves nothing that the tracer saw no connection.
        return failures.translate(action, owned == null ? status : delivery.explain(status), deadline.timeout());
    }

    /** Returns the record of a finished request, or empty if there is no listener and debug logging is off. */
    private Optional<Call> call(Action action, int attempt, long startNanos, @Nullable Reason failure) {
        if (listener == null && !LOG.isDebugEnabled()) {
            return Optional.empty();
        }
        return Optional.of(Call.builder()
                .server(endpoint)
                .verb(action.verb())
                .kind("Microvm")
                .target(action.target())
                .attempt(attempt)
                .duration(Duration.ofNanos(System.nanoTime() - startNanos))
                .failure(Optional.ofNullable(failure))
                .build());
    }

    private void report(Optional<Call> ended) {
        ended.ifPresent(call -> {
            LOG.debug("{}", call);
            if (listener != null) {
                CallListeners.tell(listener, call, LOG::warn);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        streams.forEach(CallStream::close);
        if (owned != null) {
            owned.shutdownNow();
        }
    }

    private static CompletableFuture<Boolean> after(Duration pause) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Future<?> unused = CALLBACKS.executeAfter(pause, () -> over.complete(true));
        return over;
    }
}
