package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import okhttp3.Headers;

/** A connection through the caller's {@code ApiClient}, which is neither changed nor closed. */
record BorrowedConnection(ApiClient api) implements Connection {
    @Override
    public Session session() {
        // The copy shares the caller's pool and interceptors. Each call has a deadline, so an idle watch needs no
        // other.
        return new Session(
                api,
                api.getHttpClient()
                        .newBuilder()
                        .readTimeout(Duration.ZERO)
                        .followRedirects(false)
                        .build(),
                Headers.of());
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
