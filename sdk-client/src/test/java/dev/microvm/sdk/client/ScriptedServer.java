package dev.microvm.sdk.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An HTTP server on loopback that says exactly what a test tells it to, well formed or not, one reply a connection. */
final class ScriptedServer implements AutoCloseable {
    record Received(String line, List<String> headers, String body) {
        List<String> header(String name) {
            return headers.stream()
                    .filter(header -> header.regionMatches(true, 0, name + ": ", 0, name.length() + 2))
                    .map(header -> header.substring(name.length() + 2))
                    .toList();
        }
    }

    interface Reply {
        void send(Socket socket) throws IOException;
    }

    static final String CONFIG_MAP =
            "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"a\",\"namespace\":\"default\",\"resourceVersion\":\"1\"}}";
    static final Reply OK = reply(200, CONFIG_MAP);
    static final Reply DROP = socket -> {};

    /** Says nothing until the client hangs up. */
    static final Reply SILENCE = socket -> socket.getInputStream().readAllBytes();

    final List<Received> received = new CopyOnWriteArrayList<>();
    private final Queue<Reply> script = new ConcurrentLinkedQueue<>();
    private final Semaphore arrivals = new Semaphore(0);
    private final ServerSocket listener;
    private volatile Function<Received, Reply> otherwise = request -> OK;

    ScriptedServer() {
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        daemon(this::accept);
    }

    static Reply reply(int code, String body, String... headers) {
        String head = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
        return raw("HTTP/1.1 " + code + " X\r\nConnection: close\r\nContent-Length: " + body.getBytes(UTF_8).length
                + "\r\n" + head + "\r\n" + body);
    }

    static Reply status(int code, String reason, String message, String... headers) {
        return reply(
                code,
                Json.toText(Tree.of("kind", "Status", "code", code, "reason", reason, "message", message)),
                headers);
    }

    static Reply raw(String text) {
        return socket -> socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void then(Reply... replies) {
        script.addAll(List.of(replies));
    }

    void otherwise(Function<Received, Reply> replies) {
        otherwise = replies;
    }

    void awaitRequests(int count) throws InterruptedException {
        assertThat(arrivals.tryAcquire(count, 1, TimeUnit.MINUTES))
                .as("%d requests in %s", count, received)
                .isTrue();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                daemon(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
            List<String> head = in.lines().takeWhile(line -> !line.isEmpty()).toList();
            if (head.isEmpty()) {
                return;
            }
            int length = new Received("", head, "")
                    .header("Content-Length").stream()
                            .mapToInt(Integer::parseInt)
                            .sum();
            StringBuilder body = new StringBuilder();
            while (body.length() < length) {
                body.append((char) in.read());
            }
            Received request = new Received(head.get(0), head, body.toString());
            Reply reply = Objects.requireNonNullElseGet(script.poll(), () -> otherwise.apply(request));
            received.add(request);
            arrivals.release();
            reply.send(socket);
        } catch (IOException | UncheckedIOException hungUp) {
            // The client may leave whenever it likes.
        }
    }

    private static void daemon(Runnable task) {
        DaemonThreads.create("scripted-server", task).start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
