package dev.microvm.sdk.testing.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import java.util.Optional;

/**
 * One request that a {@link FakeApiServer} answered. A kind, namespace, name or subresource that the request does not
 * have is an empty string.
 */
public final class RecordedRequest {
    private final ApiRequest request;
    private final Route route;
    private final String kind;
    private final int status;

    RecordedRequest(ApiRequest request, Route route, String kind, int status) {
        this.request = request;
        this.route = route;
        this.kind = kind;
        this.status = status;
    }

    /** Returns Kubernetes' verb, such as {@code list}; for discovery and the like, the HTTP method in lower case. */
    public String verb() {
        return route.verb();
    }

    /** Returns the kind, such as {@code Secret}, if the URL is that of a resource which the server has. */
    public String kind() {
        return kind;
    }

    /** Returns the namespace in the URL. */
    public String namespace() {
        return route.namespace();
    }

    /** Returns the name in the URL, which a create does not have. */
    public String name() {
        return route.name();
    }

    /** Returns the subresource, such as {@code status}. */
    public String subresource() {
        return route.subresource();
    }

    /** Returns the path and the query as they were sent. */
    public String uri() {
        return request.uri();
    }

    /** Returns the first value of a query parameter, decoded. */
    public Optional<String> parameter(String name) {
        return request.query().all(name).stream().findFirst();
    }

    /** Returns the first value of a header, whatever the case of its name. */
    public Optional<String> header(String name) {
        return Optional.of(request.header(name)).filter(value -> !value.isEmpty());
    }

    /** Returns the body as UTF-8 text. */
    public String body() {
        return new String(request.body(), UTF_8);
    }

    /** Returns the HTTP status of the answer, or 0 if a {@link Fault} cut the connection. */
    public int status() {
        return status;
    }

    int size() {
        return request.body().length + request.uri().length();
    }

    /** Returns the method, the URL and the status, and nothing of the headers or the body. */
    @Override
    public String toString() {
        return request + " -> " + status;
    }
}
