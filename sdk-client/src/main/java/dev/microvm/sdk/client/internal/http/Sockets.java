package dev.microvm.sdk.client.internal.http;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** A client's pool of connections, which is replaced when one of them has gone silent. */
final class Sockets {
    private record Pooled(OkHttpClient settings, OkHttpClient http) {}

    /** Thrown when a connection was found closed before anything was sent on it. */
    private static final class ClosedWhileIdle extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private static final int IDLE_CONNECTIONS = 32;

    /** Idle sockets are closed before the API server would close them, which it does after 90 seconds. */
    private static final Duration KEEP_ALIVE = Duration.ofMinutes(1);

    /**
     * A connection used more recently than this is not probed, which saves a millisecond on each of a quick run of
     * writes. No server closes a connection so soon.
     */
    private static final Duration PROBE_AFTER = Duration.ofMillis(50);

    private final Map<okhttp3.Connection, Deadline> fresh = Collections.synchronizedMap(new WeakHashMap<>());
    private @Nullable Pooled current;
    private boolean closed;

    /** Returns a client with these settings and the current pool. */
    synchronized OkHttpClient with(OkHttpClient settings) {
        Pooled pooled = current;
        if (pooled == null || !pooled.settings().equals(settings)) {
            OkHttpClient http = settings.newBuilder()
                    .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS))
                    .addInterceptor(Sockets::untilSent)
                    .addNetworkInterceptor(this::probeBeforeWrite)
                    .build();
            evictIdle();
            pooled = new Pooled(settings, http);
            current = pooled;
        }
        return pooled.http();
    }

    /**
     * Makes later calls open new connections. Closing the idle ones would not do, since watches keep a silent HTTP/2
     * connection in use. Calls that are under way go on.
     */
    synchronized void retire(OkHttpClient timedOut) {
        if (isCurrent(timedOut)) {
            current = null;
        }
    }

    /**
     * Called when a call has released its socket. If the call's pool has been retired, this closes its idle sockets.
     */
    void released(OkHttpClient used) {
        if (!isCurrent(used)) {
            used.connectionPool().evictAll();
        }
    }

    synchronized void close() {
        closed = true;
        evictIdle();
    }

    private synchronized boolean isCurrent(OkHttpClient used) {
        return !closed && current != null && current.http().equals(used);
    }

    private void evictIdle() {
        if (current != null) {
            current.http().connectionPool().evictAll();
        }
    }

    private static Response untilSent(Interceptor.Chain chain) throws IOException {
        while (true) {
            try {
                return chain.proceed(chain.request());
            } catch (ClosedWhileIdle e) {
                // That connection has left the pool, so the next attempt takes another or opens one.
            }
        }
    }

    /**
     * Checks that an idle HTTP/1.1 connection is still open before a write is sent. Nothing reads such a connection,
     * and OkHttp probes only those that have been idle for ten seconds.
     */
    private Response probeBeforeWrite(Interceptor.Chain chain) throws IOException {
        okhttp3.Connection connection = requireNonNull(chain.connection());
        if (connection.protocol() != Protocol.HTTP_1_1) {
            return chain.proceed(chain.request());
        }
        Deadline trusted = fresh.get(connection);
        if (chain.request().body() != null && trusted != null && trusted.hasPassed() && hasEnded(connection.socket())) {
            connection.socket().close();
            throw new ClosedWhileIdle();
        }
        Response response = chain.proceed(chain.request());
        fresh.put(connection, Deadline.after(PROBE_AFTER));
        return response;
    }

    private static boolean hasEnded(Socket socket) {
        try {
            int usual = socket.getSoTimeout();
            socket.setSoTimeout(1);
            try {
                // All that arrives unrequested is the end of the stream, or a closing response such as a 408.
                int unused = socket.getInputStream().read();
                return true;
            } finally {
                socket.setSoTimeout(usual);
            }
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }
}
