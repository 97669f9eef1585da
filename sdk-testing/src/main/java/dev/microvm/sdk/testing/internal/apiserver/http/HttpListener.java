package dev.microvm.sdk.testing.internal.apiserver.http;

import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.tls.Identity;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Listens on a loopback port, and hands each request to a function. */
public final class HttpListener implements AutoCloseable {
    private static final int MAX_HEAD_BYTES = 1024 * 1024;
    private static final int CHUNK_BYTES = 64 * 1024;

    /** All listeners share these few daemon threads, so that starting one costs only a socket. */
    @SuppressWarnings("deprecation") // The replacement is not in Netty 4.1, which an application may pin.
    private static final EventLoopGroup LOOPS = new NioEventLoopGroup(
            Math.min(4, Runtime.getRuntime().availableProcessors()), new DefaultThreadFactory("fake-api-server", true));

    private final Set<Channel> connections = ConcurrentHashMap.newKeySet();
    private final Channel socket;
    private volatile boolean closed;
    private @Nullable SslContext context;

    /**
     * Starts to listen.
     *
     * @param port 0 for any free port
     * @param identity gives the server's certificate when the first client connects, or is null for plain HTTP
     * @param handler runs on a shared thread, so it must not block
     * @throws UncheckedIOException if the port cannot be bound
     */
    public HttpListener(
            int port,
            @Nullable Supplier<Identity> identity,
            Function<ApiRequest, CompletableFuture<ApiResponse>> handler) {

        ChannelFuture bound = new ServerBootstrap()
                .group(LOOPS)
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, identity == null ? null : tls(identity), handler);
                    }
                })
                .bind("127.0.0.1", port)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new UncheckedIOException("Cannot listen on 127.0.0.1:" + port, new IOException(bound.cause()));
        }
        socket = bound.channel();
    }

    private synchronized SslContext tls(Supplier<Identity> identity) {
        try {
            if (context == null) {
                Identity own = identity.get();
                context = SslContextBuilder.forServer(own.key(), own.certificate())
                        .sslProvider(SslProvider.JDK)
                        .build();
            }
            return context;
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void accept(
            Channel channel, @Nullable SslContext tls, Function<ApiRequest, CompletableFuture<ApiResponse>> handler) {
        connections.add(channel);
        channel.closeFuture().addListener(done -> connections.remove(channel));
        if (closed) {
            channel.close();
            return;
        }
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(MAX_HEAD_BYTES, MAX_HEAD_BYTES, CHUNK_BYTES),
                        new HttpServerExpectContinueHandler(),
                        new Connection(handler));
    }

    public int port() {
        return ((InetSocketAddress) socket.localAddress()).getPort();
    }

    /** Closes the port and every connection, and waits until they are gone. */
    @Override
    public void close() {
        closed = true;
        socket.close().awaitUninterruptibly();
        // Closing from the head of the pipeline skips TLS's close_notify, which waits
        // on a client that may not be reading.
        connections.stream()
                .map(channel -> channel.pipeline().firstContext())
                .filter(Objects::nonNull)
                .map(head -> head.close())
                .toList()
                .forEach(ChannelFuture::awaitUninterruptibly);
    }
}
