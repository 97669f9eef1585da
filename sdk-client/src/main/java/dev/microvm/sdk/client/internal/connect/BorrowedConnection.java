package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.Pair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** A connection with the settings of the caller's {@code ApiClient}, which is neither changed nor closed. */
final class BorrowedConnection implements Connection {
    private record Derived(OkHttpClient from, OkHttpClient ours) {}

    private final ApiClient api;
    private volatile @Nullable Derived derived;

    BorrowedConnection(ApiClient api) {
        this.api = api;
    }

    @Override
    public Session session() {
        // The ApiClient replaces its OkHttpClient whenever a setting changes, such as the client certificate.
        OkHttpClient theirs = api.getHttpClient();
        Derived known = derived;
        if (known == null || !known.from().equals(theirs)) {
            // The copy shares the caller's interceptors. Each call has a deadline, so an idle watch needs
            // no read timeout.
            known = new Derived(
                    theirs,
                    theirs.newBuilder()
                            .readTimeout(Duration.ZERO)
                            .followRedirects(false)
                            .build());
            derived = known;
        }
        return new Session(api.getBasePath(), known.ours(), this::request);
    }

    /** Builds the request through the official client, which alone can add its static token and default headers. */
    private Request.Builder request(String path, Map<String, String> query) {
        List<Pair> pairs = new ArrayList<>();
        query.forEach((name, value) -> pairs.add(new Pair(name, value)));
        try {
            return api.buildRequest(
                            null,
                            path,
                            "GET",
                            pairs,
                            List.of(),
                            null,
                            new HashMap<>(),
                            new HashMap<>(),
                            Map.of(),
                            new String[] {"BearerToken"},
                            null)
                    .newBuilder();
        } catch (ApiException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
