package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Reads what the server sends, within bounds, so that no reply can exhaust the heap. */
final class Replies {
    /** Thrown when a complete reply cannot be read, so that a retry would not help. */
    static final class UnreadableException extends IOException {
        private static final long serialVersionUID = 1L;

        UnreadableException(String message) {
            super(message);
        }
    }

    private static final int MEBIBYTE = 1 << 20;
    private static final int BODY_LIMIT = 128 * MEBIBYTE;
    private static final int EVENT_LIMIT = 16 * MEBIBYTE;
    private static final int STATUS_LIMIT = 8 * MEBIBYTE;
    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");

    private Replies() {}

    static Tree object(Response response) throws IOException {
        ResponseBody body = body(response);
        if (body.contentLength() > BODY_LIMIT || body.source().request(BODY_LIMIT + 1L)) {
            throw new UnreadableException("the reply is larger than " + BODY_LIMIT / MEBIBYTE + " MiB");
        }
        return parse(body.source().readByteArray());
    }

    /** Returns the Status of a refusal, or an empty tree if something else, such as a proxy's page, came. */
    static Tree status(Response response) {
        try {
            BufferedSource source = body(response).source();
            Tree status = source.request(STATUS_LIMIT) ? Tree.EMPTY : parse(source.readByteArray());
            return status.string("kind").equals("Status") ? status : Tree.EMPTY;
        } catch (IOException e) {
            return Tree.EMPTY;
        }
    }

    /** Blocks for the next line of a watch. Returns null when the server has ended the watch. */
    static @Nullable Tree event(Response response) throws IOException {
        BufferedSource source = body(response).source();
        while (!source.exhausted()) {
            long end = source.indexOf((byte) '\n', 0, EVENT_LIMIT);
            if (end < 0) {
                throw source.request(EVENT_LIMIT)
                        ? new UnreadableException("an event is larger than " + EVENT_LIMIT / MEBIBYTE + " MiB")
                        : new EOFException("the watch ended in the middle of an event");
            }
            byte[] line = source.readByteArray(end + 1);
            if (end > 1) {
                return parse(line);
            }
        }
        return null;
    }

    static List<String> warnings(Response response) {
        List<String> texts = new ArrayList<>();
        for (String header : response.headers("Warning")) {
            WARNING.matcher(header)
                    .results()
                    .forEach(match -> texts.add(match.group(1).replaceAll("\\\\(.)", "$1")));
        }
        return texts;
    }

    /** Returns the pause that the server asked for, which is zero if it asked for none. */
    static Duration retryAfter(Response response) {
        String seconds = Objects.requireNonNullElse(response.header("Retry-After"), "");
        if (seconds.matches("\\d{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(seconds));
        }
        Instant date = response.headers().getInstant("Retry-After");
        Duration left = date == null ? Duration.ZERO : Duration.between(Instant.now(), date);
        return left.isNegative() ? Duration.ZERO : left;
    }

    private static ResponseBody body(Response response) {
        return Objects.requireNonNull(response.body());
    }

    private static Tree parse(byte[] json) throws UnreadableException {
        try {
            return Json.readTree(json);
        } catch (MalformedJsonException e) {
            throw new UnreadableException("the reply is " + e.getMessage());
        }
    }
}
