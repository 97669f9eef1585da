package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that the SDK configured itself. It reloads its credentials and CA certificates when needed. */
final class OwnedConnection implements Connection {
    private record Current(Identity identity, String authority, Session session) {}

    private record Addressed(HttpUrl server, Headers headers) implements Requests {
        @Override
        public Request.Builder to(String path, Map<String, String> query) {
            HttpUrl.Builder url = server.newBuilder().addEncodedPathSegments(path.substring(1));
            query.forEach(url::addQueryParameter);
            return new Request.Builder().url(url.build()).headers(headers);
        }

        @Override
        public String toString() {
            return server.toString();
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(OwnedConnection.class);

    private final ServerSettings settings;
    private final HttpUrl url;
    private final ReentrantLock renewal = new ReentrantLock();
    private volatile Current current;

    OwnedConnection(ServerSettings settings) {
        this.settings = settings;
        url = HttpClients.address(settings.url());
        current = open(settings.credentials().get(), settings.authority().get(), null);
    }

    @Override
    public Session session() {
        Current seen = current;
        return Instant.now().isBefore(seen.identity().expires())
                ? seen.session()
                : replace(seen.session(), this::withNewCredentials);
    }

    @Override
    public boolean renewCredentials(Session refused) {
        return !replace(refused, this::withNewCredentials).equals(refused);
    }

    @Override
    public boolean reloadAuthority(Session distrusted) {
        return !replace(
                        distrusted,
                        old -> open(old.identity(), settings.authority().get(), old))
                .equals(distrusted);
    }

    private Current withNewCredentials(Current old) {
        return open(settings.credentials().get(), old.authority(), old);
    }

    /** Reloads the session, unless another thread has already replaced {@code stale}. */
    @SuppressWarnings("ReferenceEquality")
    private Session replace(Session stale, UnaryOperator<Current> reload) {
        try {
            renewal.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for credentials");
        }
        try {
            if (current.session() == stale) {
                current = reload.apply(current);
            }
        } catch (MicrovmException e) {
            if (!e.reason().equals(Reason.CONFIGURATION)) {
                throw e;
            }
            // A file that is being replaced may be missing or half written. Like client-go, keep the old content.
            LOG.debug("Keeping the previous credentials. {}", e.getMessage());
        } finally {
            renewal.unlock();
        }
        return current.session();
    }

    private Current open(Identity identity, String authority, @Nullable Current old) {
        // A client certificate is bound to a socket, so a new one needs new TLS settings and new sockets.
        OkHttpClient http =
                old != null && identity.hasSameCertificate(old.identity()) && authority.equals(old.authority())
                        ? old.session().http()
                        : HttpClients.create(url, settings, identity, authority);
        String server = url.toString().replaceFirst("/$", "");
        return new Current(identity, authority, new Session(server, http, new Addressed(url, headersFor(identity))));
    }

    private Headers headersFor(Identity identity) {
        Headers.Builder headers = new Headers.Builder().add("User-Agent", "microvm-sdk-java");
        if (!identity.authorization().isEmpty()) {
            headers.add("Authorization", identity.authorization());
        }
        try {
            settings.impersonation().forEach((name, values) -> values.forEach(value -> headers.add(name, value)));
        } catch (IllegalArgumentException e) {
            throw Misconfigured.because("The kubeconfig impersonates a name that no header can hold", e);
        }
        return headers.build();
    }

    @Override
    public String namespace() {
        return settings.namespace();
    }
}
