package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One running server, and the JDK's plain HTTP client on it, which is the same for every server. */
record PlainHttp(String url, String token, @Nullable SSLSocketFactory tls, Runnable stop) implements AutoCloseable {

    void create(int number) throws IOException {
        HttpURLConnection request = open(Machines.PATH);
        request.setDoOutput(true);
        request.setRequestProperty("Content-Type", "application/json");
        request.getOutputStream().write(Machines.json(number).getBytes(UTF_8));
        finish(request, HttpURLConnection.HTTP_CREATED);
    }

    void get(int number) throws IOException {
        finish(open(Machines.PATH + "/" + Machines.name(number)), HttpURLConnection.HTTP_OK);
    }

    private HttpURLConnection open(String path) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        request.setRequestProperty("Accept", "application/json");
        if (tls != null && request instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
            secure.setRequestProperty("Authorization", "Bearer " + token);
        }
        return request;
    }

    private static void finish(HttpURLConnection request, int expected) throws IOException {
        if (request.getResponseCode() != expected) {
            throw new IOException(request.getURL() + " answered " + request.getResponseCode());
        }
        try (InputStream body = request.getInputStream()) {
            if (body.readAllBytes().length == 0) {
                throw new IOException(request.getURL() + " answered with no object");
            }
        }
    }

    @Override
    public void close() {
        stop.run();
    }
}
