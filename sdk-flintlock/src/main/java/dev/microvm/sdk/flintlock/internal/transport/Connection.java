package dev.microvm.sdk.flintlock.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.call.CallListeners;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way to one host. Every call through it has a deadline, fails with a typed exception and reaches the listener. */
public final class Connection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final String endpoint;
    private final Channel channel;
    private final @Nullable ManagedChannel owned;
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

    /** Starts the time that one call has. */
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

    /** Runs attempts, counted from 1, until one does not throw {@link UnavailableException} or a bound is reached. */
    public <T> T retrying(Deadline deadline, int maxAttempts, IntFunction<T> attempts) {
        for (int attempt = 1; ; attempt++) {
            try {
                return attempts.apply(attempt);
            } catch (UnavailableException e) {
                Duration pause = limits.backoff().after(attempt);
                // An attempt with next to no time left would only hide this failure behind a timeout.
                if (closed || attempt >= maxAttempts || pause.multipliedBy(2).compareTo(deadline.remaining()) >= 0) {
                    throw e;
                }
                LOG.debug("{}; trying again in {} ms", e.getMessage(), pause.toMillis());
                Backoff.pause(pause, "waiting to call " + endpoint + " again");
            }
        }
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
                    : failure(action, e.getStatus(), deadline, delivery);
            report(action, attempt, start, failure.reason());
            throw failure;
        }
        report(action, attempt, start, null);
        return reply;
    }

    /** Starts a call that streams. It is cancelled when this connection closes. */
    public <Q, R> CallStream<Q, R> open(Action action, MethodDescriptor<Q, R> method, Deadline deadline, int attempt) {
        long start = System.nanoTime();
        Delivery delivery = new Delivery();
        CallStream<Q, R> stream = new CallStream<>(
                channel.newCall(method, optionsUntil(deadline, delivery)),
                action + " on " + endpoint,
                status -> failure(action, status, deadline, delivery),
                (ended, reason) -> {
                    streams.remove(ended);
                    report(action, attempt, start, reason);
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

    private MicrovmException failure(Action action, Status status, Deadline deadline, Delivery delivery) {
        // gRPC waits up to two minutes between dials, and would refuse calls long after the host is back.
        if (owned != null && owned.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            owned.resetConnectBackoff();
        }
        // A caller's channel need not tell tracers anything, so its silence proves nothing.
        return failures.translate(action, owned == null ? status : delivery.explain(status), deadline.timeout());
    }

    private void report(Action action, int attempt, long startNanos, @Nullable Reason failure) {
        if (listener == null && !LOG.isDebugEnabled()) {
            return;
        }
        Call call = Call.builder()
                .server(endpoint)
                .verb(action.verb())
                .kind("Microvm")
                .target(action.target())
                .attempt(attempt)
                .duration(Duration.ofNanos(System.nanoTime() - startNanos))
                .failure(Optional.ofNullable(failure))
                .build();
        LOG.debug("{}", call);
        if (listener != null) {
            CallListeners.tell(listener, call, LOG::warn);
        }
    }

    @Override
    public void close() {
        closed = true;
        streams.forEach(CallStream::close);
        if (owned != null) {
            owned.shutdownNow();
        }
    }
}
