package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.client.internal.connect.Connection;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Durations;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends single attempts, and tracks those in flight so that they can be cancelled. */
final class Wire {
    /** Reads a successful reply. */
    @FunctionalInterface
    interface Reader<R> {
        R read(Response response) throws IOException;
    }

    /** A failed attempt, with the least time that the server wants before the next. */
    static final class FailedAttempt extends Exception {
        private static final long serialVersionUID = 1L;

        final MicrovmException failure;
        final Duration retryAfter;

        FailedAttempt(MicrovmException failure, Duration retryAfter) {
            super(null, null, false, false);
            this.failure = failure;
            this.retryAfter = retryAfter;
        }
    }

    private final Set<Call> underWay = ConcurrentHashMap.newKeySet();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Sockets sockets;
    private final Gateways gateways;

    Wire() {
        this(new Sockets(), new Gateways());
    }

    private Wire(Sockets sockets, Gateways gateways) {
        this.sockets = sockets;
        this.gateways = gateways;
    }

    /** Returns a wire over the same sockets that can be cancelled independently. */
    Wire branch() {
        return new Wire(sockets, gateways);
    }

    <R> R attempt(Connection.Session session, Request request, Duration timeout, Reader<R> reader)
            throws FailedAttempt {
        OneShotBody body = request.body() == null ? null : new OneShotBody(request.body());
        OkHttpClient http = sockets.with(session.http());
        Call call = http.newCall(build(session, request, body));
        call.timeout().timeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
        underWay.add(call);
        try {
            // This check comes after the call is registered, so that a concurrent close cannot miss the call.
            requireOpen();
            try (Response response = execute(call)) {
                Replies.warnings(response)
                        .forEach(warning -> request.warnings().accept(SecretEchoes.shown(request, warning)));
                Tree status = response.isSuccessful() ? Tree.EMPTY : Replies.status(response);
                Optional<MicrovmException> failure = gateways.failureIn(request, response, status);
                if (failure.isPresent() || !response.isSuccessful()) {
                    throw new FailedAttempt(
                            failure.orElseGet(() -> Refusals.toException(request, response.code(), status)),
                            Replies.retryAfter(response));
                }
                return reader.read(response);
            }
        } catch (IOException | InterruptedException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            } else if (e instanceof InterruptedIOException
                    && !Thread.currentThread().isInterrupted()) {
                sockets.retire(http);
            }
            boolean mayHaveWritten = request.writes() && body != null && body.wasSent();
            throw new FailedAttempt(explain(e, session, request, timeout, mayHaveWritten), Duration.ZERO);
        } finally {
            underWay.remove(call);
            sockets.released(http);
        }
    }

    /** Executes a call. OkHttp is written in Kotlin, and throws an undeclared InterruptedException while connecting. */
    private static Response execute(Call call) throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return call.execute();
    }

    private static okhttp3.Request build(Connection.Session session, Request request, @Nullable OneShotBody body) {
        try {
            return session.requests()
                    .to(request.path(), request.query())
                    .header("Accept", Request.JSON)
                    .method(request.body() == null ? "GET" : request.body().method(), body)
                    .build();
        } catch (IllegalArgumentException e) {
            // The cause is dropped because it may quote a header's value.
            throw new MicrovmException(
                    Reason.CONFIGURATION, request.cannot() + "the ApiClient's address, token or a header is malformed");
        }
    }

    private static MicrovmException explain(
            Exception e, Connection.Session session, Request request, Duration timeout, boolean mayHaveWritten) {
        if (Thread.currentThread().isInterrupted()) {
            String outcome = mayHaveWritten ? Refusals.MAY_HAVE_WRITTEN : "";
            return new MicrovmException(Reason.INTERRUPTED, request.cannot() + "interrupted" + outcome, e);
        }
        String server = session.server();
        if (isCertificateRejected(e)) {
            return new MicrovmException(
                    Reason.CONFIGURATION,
                    request.cannot() + "the certificate of " + server + " is not trusted: " + e.getMessage(),
                    e);
        }
        boolean unreadable = e instanceof Replies.UnreadableException;
        String message = request.cannot();
        if (unreadable) {
            message += e.getMessage();
        } else if (e instanceof InterruptedIOException) {
            message += "no answer from " + server + " within " + Durations.format(timeout);
        } else {
            message += "the connection to " + server + " failed: " + e;
        }
        if (mayHaveWritten) {
            return Refusals.outcomeUnknown(message, e);
        }
        return unreadable ? new MicrovmException(Reason.UNKNOWN, message, e) : new UnavailableException(message, e);
    }

    /** Tells whether the server's certificate was refused. */
    static boolean isCertificateRejected(@Nullable Throwable e) {
        return e instanceof SSLPeerUnverifiedException || (e != null && e.getCause() instanceof CertificateException);
    }

    /** Blocks for a time, or until this is cancelled. */
    void pause(Duration time, String activity) {
        try {
            boolean unused = closed.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, activity);
        }
        requireOpen();
    }

    boolean isClosed() {
        return closed.getCount() == 0;
    }

    void requireOpen() {
        if (isClosed()) {
            throw new IllegalStateException("The client is closed");
        }
    }

    void cancel() {
        closed.countDown();
        underWay.forEach(Call::cancel);
    }

    /** Cancels this wire, and closes the sockets that it shares with its branches. */
    void close() {
        cancel();
        sockets.close();
    }
}
