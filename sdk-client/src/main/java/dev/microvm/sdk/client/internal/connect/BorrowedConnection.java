package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** A connection through the caller's {@code ApiClient}, which is neither changed nor closed. */
final class BorrowedConnection implements Connection {
    private record Derived(OkHttpClient from, Session session) {}

    private final ApiClient api;
    private volatile @Nullable Derived derived;

    BorrowedConnection(ApiClient api) {
        this.api = api;
    }

    @Override
    public Session session() {
        // The caller replaces this whenever it changes a setting, such as the client certificate.
        OkHttpClient theirs = api.getHttpClient();
        Derived known = derived;
        if (known == null || !known.from().equals(theirs)) {
            // The copy shares their pool and interceptors. Each call has a deadline, so an idle watch needs no other.
            OkHttpClient ours = theirs.newBuilder()
                    .readTimeout(Duration.ZERO)
                    .followRedirects(false)
                    .build();
            known = new Derived(theirs, new Session(api, ours, Headers.of()));
            derived = known;
        }
        return known.session();
    }

    @Override
    public boolean renew(Session refused) {
        return false;
    }

    @Override
    public String namespace() {
        return "";
    }

    @Override
    public void close() {}
}
