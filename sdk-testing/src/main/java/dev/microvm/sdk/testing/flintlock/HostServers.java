package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import io.grpc.BindableService;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.inprocess.AnonymousInProcessSocketAddress;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The gRPC servers of one host: one in process, started by its first call, and one on a port if that was asked for. */
final class HostServers {
    private final String name;
    private final Gatekeeper gatekeeper;
    private final Supplier<List<BindableService>> services;

    private volatile HostTls tls;
    private volatile @Nullable InetSocketAddress address;
    private @Nullable InProcess inProcess;
    private @Nullable Server onPort;
    private boolean down;
    private boolean closed;

    private record InProcess(Server server, ManagedChannel channel) {}

    HostServers(String name, TestAuthority authority, Gatekeeper gatekeeper, Supplier<List<BindableService>> services) {
        this.name = name;
        this.gatekeeper = gatekeeper;
        this.services = services;
        this.tls = new HostTls(authority, Endpoint.parse(name).orElseThrow().host(), null, List.of());
    }

    String endpoint() {
        InetSocketAddress bound = address;
        return bound == null ? name : new Endpoint(bound.getAddress().getHostAddress(), bound.getPort()).toString();
    }

    HostAccess access() {
        return tls.access(endpoint());
    }

    HostTls tls() {
        return tls;
    }

    boolean isListening() {
        return address != null;
    }

    /** Returns the channel to the server in process, or null while the host is down. */
    synchronized @Nullable Channel channel() {
        if (down || closed) {
            return null;
        }
        if (inProcess == null) {
            SocketAddress anonymous = new AnonymousInProcessSocketAddress();
            inProcess = new InProcess(
                    start(InProcessServerBuilder.forAddress(anonymous)),
                    InProcessChannelBuilder.forAddress(anonymous)
                            .directExecutor()
                            .disableRetry()
                            .build());
        }
        return inProcess.channel();
    }

    synchronized void listen(InetSocketAddress wanted) {
        if (wanted.isUnresolved() || !wanted.getAddress().isLoopbackAddress()) {
            throw new IllegalArgumentException("A fake listens only on loopback, not on " + wanted);
        }
        if (address != null || closed) {
            throw new IllegalStateException(endpoint() + (closed ? " is closed" : " is listening already"));
        }
        down = false;
        bind(wanted);
    }

    // Older tools, Python's among them, know only the first version of reflection.
    @SuppressWarnings("deprecation")
    private void bind(InetSocketAddress at) {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(at)
                .maxInboundMessageSize(MicrovmService.MAX_REQUEST_BYTES)
                .addService(ProtoReflectionServiceV1.newInstance())
                .addService(io.grpc.protobuf.services.ProtoReflectionService.newInstance());
        if (tls.isOn()) {
            builder.sslContext(tls.serverContext());
        }
        onPort = start(builder);
        address = new InetSocketAddress(at.getAddress(), onPort.getPort());
    }

    /**
     * Starts a server with a direct executor. It needs no thread pool, because no service blocks the calling thread.
     */
    private Server start(ServerBuilder<?> builder) {
        services.get().forEach(builder::addService);
        try {
            return builder.intercept(gatekeeper).directExecutor().build().start();
        } catch (IOException e) {
            Throwable why = Objects.requireNonNullElse(e.getCause(), e);
            throw new UncheckedIOException(
                    "The fake flintlock host could not start: " + e.getMessage() + ": " + why.getMessage(), e);
        }
    }

    /** Restarts the server on the port, as a daemon must be restarted for new certificates. */
    void changeTls(UnaryOperator<HostTls> change) {
        boolean serving;
        synchronized (this) {
            tls = change.apply(tls);
            serving = onPort != null;
        }
        if (serving) {
            takeDown();
            bringUp();
        }
    }

    synchronized void bringUp() {
        InetSocketAddress bound = address;
        if (bound != null && onPort == null && !closed) {
            bind(bound);
        }
        down = false;
    }

    synchronized boolean takenDown() {
        return down;
    }

    /** Stops the servers with no lock held, since ending a call runs its caller's listener. */
    void takeDown() {
        InProcess local;
        Server port;
        synchronized (this) {
            down = true;
            local = inProcess;
            port = onPort;
            inProcess = null;
            onPort = null;
        }
        if (local != null) {
            local.channel().shutdownNow();
            local.server().shutdownNow();
        }
        try {
            if (port != null) {
                port.shutdownNow().awaitTermination(10, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        takeDown();
    }
}
