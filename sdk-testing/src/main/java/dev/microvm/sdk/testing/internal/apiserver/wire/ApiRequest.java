package dev.microvm.sdk.testing.internal.apiserver.wire;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One HTTP request, read whole.
 *
 * @param uri the path and query as they were sent
 * @param path the decoded segments of the path
 * @param headers finds a header's value by name, or returns nothing
 */
@SuppressWarnings("ArrayRecordComponent")
public record ApiRequest(
        String method, String uri, List<String> path, Query query, UnaryOperator<String> headers, byte[] body) {
    public String header(String name) {
        return headers.apply(name);
    }

    /** Returns the body's media type without its parameters. */
    public String contentType() {
        String header = header("Content-Type");
        int end = header.indexOf(';');
        return (end < 0 ? header : header.substring(0, end)).strip();
    }

    @Override
    public String toString() {
        return method + " " + uri;
    }
}
