package dev.microvm.sdk.testing.internal.apiserver.wire;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request, read whole.
 *
 * @param uri the path and query as they were sent
 * @param path the decoded segments of the path
 * @param object what a caller in this JVM sends in place of the body's bytes
 */
@SuppressWarnings("ArrayRecordComponent")
public record ApiRequest(
        String method,
        String uri,
        List<String> path,
        Query query,
        Iterable<Map.Entry<String, String>> headers,
        byte[] body,
        @Nullable Tree object) {

    /** Returns the first value of a header, or nothing. */
    public String header(String name) {
        for (Map.Entry<String, String> header : headers) {
            if (header.getKey().equalsIgnoreCase(name)) {
                return header.getValue();
            }
        }
        return "";
    }

    /** Returns the bearer token, or nothing. */
    public String token() {
        String authorization = header("Authorization");
        return authorization.regionMatches(true, 0, "Bearer ", 0, 7)
                ? authorization.substring(7).strip()
                : "";
    }

    public boolean hasBody() {
        return body.length > 0 || object != null;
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
