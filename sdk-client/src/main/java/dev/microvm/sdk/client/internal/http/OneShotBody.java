package dev.microvm.sdk.client.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/**
 * A request body that OkHttp may not send twice, and that records whether sending began. By default OkHttp retries a
 * write when a connection drops, and a create that succeeded then fails with "already exists".
 */
final class OneShotBody extends RequestBody {
    private final MediaType type;
    private final byte[] bytes;
    private volatile boolean sent;

    OneShotBody(Request.Body body) {
        type = MediaType.get(body.contentType());
        bytes = body.json().getBytes(UTF_8);
    }

    boolean wasSent() {
        return sent;
    }

    @Override
    public MediaType contentType() {
        return type;
    }

    @Override
    public long contentLength() {
        return bytes.length;
    }

    @Override
    public boolean isOneShot() {
        return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        sent = true;
        sink.write(bytes);
    }
}
