package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.client.internal.connect.Connection;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends requests, and retries transient failures where that is safe. */
public final class Transport implements AutoCloseable {
    /**
     * The client's timeouts and retry limit.
     *
     * @param requestTimeout the limit on one attempt, and on a pause that the server asks for
     * @param watchRenewal how long the server is asked to keep one watch open
     */
    public record Limits(Duration requestTimeout, int maxAttempts, Duration watchRenewal) {}

    private record Exchange<R>(
            Request request,
            Duration timeout,
            Wire.Reader<R> reader,
            BooleanSupplier mayRetry,
            Predicate<MicrovmException> expected) {}

    private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    /** The minimum timeout of an attempt however near the deadline is, so that even a zero-length wait checks once. */
    private static final Duration SHORTEST_ATTEMPT = Duration.ofSeconds(5);

    private static final Deadline NEVER = Deadline.after(ChronoUnit.FOREVER.getDuration());

    private final Connection connection;
    private final Limits limits;
    private final CallListener listener;
    private final Wire wire;
    private final Deadline deadline;
    private final Duration shortestAttempt;

    public Transport(Connection connection, Limits limits, CallListener listener) {
        this(connection, limits, listener, new Wire(), NEVER, SHORTEST_ATTEMPT);
    }

    private Transport(
            Connection connection,
            Limits limits,
            CallListener listener,
            Wire wire,
            Deadline deadline,
            Duration shortestAttempt) {
        this.shortestAttempt = shortestAttempt;
        this.connection = connection;
        this.limits = limits;
        this.listener = listener;
        this.wire = wire;
        this.deadline = deadline;
    }

    /** Returns a view of this transport that stops retrying at a deadline. */
    public Transport until(Deadline end) {
        return new Transport(connection, limits, listener, wire, end, SHORTEST_ATTEMPT);
    }

    /** Returns a view of this transport that also cuts an attempt off at the deadline. */
    public Transport endingAt(Deadline end) {
        return new Transport(connection, limits, listener, wire, end, Duration.ofMillis(1));
    }

    /** Returns a transport over the same connection that can be cancelled independently. */
    public Transport branch() {
        return new Transport(connection, limits, listener, wire.branch(), NEVER, SHORTEST_ATTEMPT);
    }

    public Limits limits() {
        return limits;
    }

    /** Returns the object that the server answers with. */
    public Tree send(Request request) {
        return send(request, failure -> false);
    }

    /** Sends a request, and returns nothing on an {@code expected} failure, which the call listener sees as success. */
    public Optional<Tree> sendOrEmpty(Request request, Predicate<MicrovmException> expected) {
        try {
            return Optional.of(send(request, expected));
        } catch (MicrovmException e) {
            if (!expected.test(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Tree send(Request request, Predicate<MicrovmException> expected) {
        Duration allowed = Collections.max(List.of(deadline.remaining(), shortestAttempt));
        Duration timeout = Collections.min(List.of(allowed, limits.requestTimeout()));
        return call(new Exchange<>(request, timeout, Replies::object, () -> true, expected));
    }

    /**
     * Passes on each event of a watch until the server ends it. A watch that outlives {@code timeout} is assumed to be
     * on a dead connection. Only opening the watch is retried, since the caller decides which version to resume from.
     */
    public void watch(Request request, Duration timeout, Runnable onOpen, Consumer<Tree> events) {
        AtomicBoolean opened = new AtomicBoolean();
        Wire.Reader<Boolean> reader = response -> {
            opened.set(true);
            onOpen.run();
            try {
                for (Tree event = Replies.event(response); event != null; event = Replies.event(response)) {
                    if (event.string("type").equals("ERROR")) {
                        Tree status = event.tree("object");
                        throw Refusals.toException(
                                request, (int) status.integer("code").orElse(500), status);
                    }
                    events.accept(event);
                }
            } catch (IOException e) {
                // Being stopped is how most watches end, and metrics should not count it as a failure.
                if (!wire.isClosed()) {
                    throw e;
                }
            }
            return true;
        };
        call(new Exchange<>(request, timeout, reader, () -> !opened.get(), failure -> false));
    }

    private <R> R call(Exchange<R> exchange) {
        wire.requireOpen();
        List<MicrovmException> failures = new ArrayList<>();
        try {
            return retry(exchange, failures);
        } catch (MicrovmException last) {
            // However the call ended, an attempt that went unanswered may have been carried out.
            throw failures.stream()
                    .filter(OutcomeUnknownException.class::isInstance)
                    .reduce((earlier, later) -> later)
                    .map(unanswered -> afterNoAnswer(unanswered, last))
                    .orElse(last);
        }
    }

    private static MicrovmException afterNoAnswer(MicrovmException unanswered, MicrovmException last) {
        if (last instanceof OutcomeUnknownException || last instanceof UnavailableException) {
            return unanswered;
        }
        String message = unanswered.getMessage() + ". The next attempt failed: " + last.getMessage();
        return last.reason().equals(Reason.INTERRUPTED)
                ? new MicrovmException(Reason.INTERRUPTED, message, last)
                : new OutcomeUnknownException(message, last);
    }

    private <R> R retry(Exchange<R> exchange, List<MicrovmException> failures) {
        boolean renewed = false;
        for (int attempt = 1; ; attempt++) {
            Connection.Session session = connection.session();
            try {
                return attempt(session, exchange, attempt);
            } catch (Wire.FailedAttempt e) {
                failures.add(e.failure);
                if (!renewed && renew(session, e.failure)) {
                    renewed = true;
                    continue;
                }
                boolean retryable = e.failure instanceof UnavailableException
                        || (e.failure instanceof OutcomeUnknownException
                                && exchange.request().repeatable());
                Duration pause = e.retryAfter.plus(BACKOFF.after(attempt));
                if (!retryable
                        || attempt >= limits.maxAttempts()
                        || !exchange.mayRetry().getAsBoolean()
                        || e.retryAfter.compareTo(limits.requestTimeout()) > 0
                        || pause.compareTo(deadline.remaining()) > 0) {
                    throw e.failure;
                }
                wire.pause(pause, "waiting to " + exchange.request() + " again");
            }
        }
    }

    /** Reloads the credentials or CA certificates if they caused the failure, and tells whether they have changed. */
    private boolean renew(Connection.Session session, MicrovmException failure) {
        return failure instanceof UnauthenticatedException
                ? connection.renewCredentials(session)
                : Wire.isCertificateRejected(failure.getCause()) && connection.reloadAuthority(session);
    }

    private <R> R attempt(Connection.Session session, Exchange<R> exchange, int number) throws Wire.FailedAttempt {
        Request request = exchange.request();
        Call.Builder call = Call.builder()
                .server(session.server())
                .verb(request.verb())
                .kind(request.kind())
                .target(request.target())
                .attempt(number);
        long began = System.nanoTime();
        try {
            return wire.attempt(session, request, exchange.timeout(), exchange.reader());
        } catch (Wire.FailedAttempt e) {
            if (!exchange.expected().test(e.failure)) {
                call.failure(e.failure.reason());
            }
            throw e;
        } catch (RuntimeException e) {
            call.failure(e instanceof MicrovmException known ? known.reason() : Reason.UNKNOWN);
            throw e;
        } finally {

            report(call.duration(Duration.ofNanos(System.nanoTime() - began)).build());
        }
    }

    private void report(Call call) {
        LOG.debug("{}", call);
        listener.onCall(call);
    }

    /** Blocks for a time, or until {@link #cancel}. */
    public void pause(Duration time, String activity) {
        wire.pause(time, activity);
    }

    /**
     * Ends the calls and pauses that are under way, and refuses new ones. It interrupts no thread, since that could
     * break an HTTP/2 connection that other calls share.
     */
    public void cancel() {
        wire.cancel();
    }

    public boolean isCancelled() {
        return wire.isClosed();
    }

    @Override
    public void close() {
        wire.close();
    }
}
