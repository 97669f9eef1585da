package dev.microvm.sdk.testing.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;

/** An HTTP proxy on loopback that tunnels every CONNECT to one port, whatever it names. */
final class ConnectProxy implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = DaemonThreads.pool("connect-proxy");

    ConnectProxy(FakeFlintlock target, String statusLine) throws IOException {
        int port = Endpoint.parse(target.endpoint()).orElseThrow().port();
        inBackground(() -> {
            while (true) {
                Socket client = server.accept();
                Socket host = new Socket(InetAddress.getLoopbackAddress(), port);
                sockets.addAll(List.of(client, host));
                requests.add(readHead(client.getInputStream()));
                client.getOutputStream()
                        .write(("HTTP/1.1 " + statusLine + "\r\nContent-Length: 0\r\n\r\n").getBytes(UTF_8));
                if (statusLine.startsWith("200")) {
                    inBackground(() -> client.getInputStream().transferTo(host.getOutputStream()));
                    inBackground(() -> host.getInputStream().transferTo(client.getOutputStream()));
                }
            }
        });
    }

    private void inBackground(Callable<Long> task) {
        var unused = threads.submit(task);
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (head.append((char) next).toString().endsWith("\r\n\r\n")) {
                break;
            }
        }
        return head.toString();
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }
}
