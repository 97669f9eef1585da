package dev.microvm.sdk.testing.internal.apiserver.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;

/** What the server does about a request. */
public sealed interface ApiResponse {
    String JSON = "application/json";

    /** Returns the HTTP status, or 0 if none is sent. */
    int code();

    /** An answer of known length. */
    @SuppressWarnings("ArrayRecordComponent")
    record Whole(int code, String contentType, byte[] body, List<Map.Entry<String, String>> headers)
            implements ApiResponse {}

    /** An answer that becomes JSON only if it goes over a connection. */
    record Document(int code, Tree body, List<Map.Entry<String, String>> headers) implements ApiResponse {
        public Whole encode() {
            return new Whole(code, JSON, Json.toBytes(body), headers);
        }
    }

    /** An answer that goes on until its events end. */
    record Streamed(EventStream events, List<Map.Entry<String, String>> headers) implements ApiResponse {
        @Override
        public int code() {
            return 200;
        }
    }

    /** No answer: the connection closes. */
    record Cut() implements ApiResponse {
        @Override
        public int code() {
            return 0;
        }
    }

    static ApiResponse json(Tree body) {
        return new Document(200, body, List.of());
    }

    static ApiResponse text(int code, String body) {
        return new Whole(code, "text/plain; charset=utf-8", body.getBytes(UTF_8), List.of());
    }

    static ApiResponse pageNotFound() {
        return text(404, "404 page not found\n");
    }
}
