package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.internal.support.time.Interruptions;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import okhttp3.ConnectionPool;
import okhttp3.Headers;

/** A connection that the SDK opened, and whose credentials it renews. */
final class OwnedConnection implements Connection {
    private record Current(Identity identity, Session session) {}

    private static final int IDLE_CONNECTIONS = 32;

    private final ServerSettings settings;

    /** Idle sockets go before the 90 seconds after which the API server would close them. */
    private final ConnectionPool pool = new ConnectionPool(IDLE_CONNECTIONS, 1, TimeUnit.MINUTES);

    private final ReentrantLock renewal = new ReentrantLock();
    private volatile Current current;
    private volatile boolean closed;

    OwnedConnection(ServerSettings settings) {
        this.settings = settings;
        Identity identity = settings.credentials().get();
        current = new Current(identity, sessionOf(settings, identity, LeanApiClient.open(settings, identity, pool)));
    }

    @Override
    public Session session() {
        Current seen = current;
        return Instant.now().isBefore(seen.identity().expires()) ? seen.session() : replace(seen.session());
    }

    @Override
    public boolean renew(Session refused) {
        return !replace(refused).equals(refused);
    }

    /** Fetches new credentials, unless another thread has done so since {@code stale} was handed out. */
    @SuppressWarnings("ReferenceEquality")
    private Session replace(Session stale) {
        try {
            renewal.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for credentials");
        }
        try {
            if (current.session() == stale) {
                Identity identity = settings.credentials().get();
                // A certificate belongs to a socket, so a new one needs new TLS settings and with them new sockets.
                ApiClient api = identity.hasSameCertificate(current.identity())
                        ? stale.api()
                        : LeanApiClient.open(settings, identity, pool);
                current = new Current(identity, sessionOf(settings, identity, api));
            }
            return current.session();
        } finally {
            renewal.unlock();
        }
    }

    private static Session sessionOf(ServerSettings settings, Identity identity, ApiClient api) {
        Headers.Builder headers = new Headers.Builder();
        if (!identity.authorization().isEmpty()) {
            headers.add("Authorization", identity.authorization());
        }
        try {
            settings.impersonation().forEach((name, values) -> values.forEach(value -> headers.add(name, value)));
        } catch (IllegalArgumentException e) {
            throw Misconfigured.because("The kubeconfig impersonates a name that no header can hold", e);
        }
        return new Session(api, api.getHttpClient(), headers.build());
    }

    @Override
    public String namespace() {
        return settings.namespace();
    }

    @Override
    public void released() {
        if (closed) {
            pool.evictAll();
        }
    }

    @Override
    public void close() {
        closed = true;
        pool.evictAll();
    }
}
