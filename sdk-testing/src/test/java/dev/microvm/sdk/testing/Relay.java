package dev.microvm.sdk.testing;

import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes TCP connections on to a port on loopback, and breaks them as networks do. */
public final class Relay implements AutoCloseable {
    private enum State {
        FLOWING,
        STALLED,
        SILENT
    }

    private final class Link {
        private final Socket client;
        private final Socket server;
        private State state = State.FLOWING;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        synchronized void set(State next) {
            state = state == State.SILENT ? state : next;
            notifyAll();
        }

        synchronized boolean flows() throws InterruptedException {
            while (state == State.STALLED) {
                wait();
            }
            return state == State.FLOWING;
        }

        void pump(Socket from, Socket to) {
            byte[] buffer = new byte[16 << 10];
            try {
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    if (flows()) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException | InterruptedException e) {
                // One side has gone.
            }
            // A silent link does not even pass on the server's close.
            if (from.equals(client) || !isSilent()) {
                cut();
            }
        }

        synchronized boolean isSilent() {
            return state == State.SILENT;
        }

        void cut() {
            try (client;
                    server) {
                set(State.SILENT);
                links.remove(this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private final ServerSocket listener;
    private final int target;

    public Relay(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        run(() -> {
            while (!listener.isClosed()) {
                accept();
            }
        });
    }

    private void accept() {
        try {
            Socket client = listener.accept();
            accepted.incrementAndGet();
            Link link = new Link(client, new Socket());
            links.add(link);
            try {
                link.server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
                link.server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                run(() -> link.pump(link.client, link.server));
                run(() -> link.pump(link.server, link.client));
            } catch (IOException e) {
                link.cut();
            }
        } catch (IOException e) {
            // The relay has been closed.
        }
    }

    private static void run(Runnable task) {
        DaemonThreads.create("test-relay", task).start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns a kubeconfig of the target that leads through the relay. */
    public String reroute(String kubeconfig) {
        return kubeconfig.replace("127.0.0.1:" + target, "127.0.0.1:" + port());
    }

    public int accepted() {
        return accepted.get();
    }

    public int open() {
        return links.size();
    }

    /** Closes the open connections. */
    public void cut() {
        links.forEach(Link::cut);
    }

    /** Has the open connections drop all bytes for good, as after a NAT timeout. */
    public void silence() {
        links.forEach(link -> link.set(State.SILENT));
    }

    /** Holds back the bytes of the open connections until {@link #resume}. */
    public void stall() {
        links.forEach(link -> link.set(State.STALLED));
    }

    public void resume() {
        links.forEach(link -> link.set(State.FLOWING));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
