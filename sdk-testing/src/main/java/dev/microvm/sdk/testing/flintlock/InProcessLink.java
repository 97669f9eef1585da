package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.internal.transport.Route;
import dev.microvm.sdk.model.host.HostAccess;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * An in-process channel to a host, for one {@link HostAccess}. It fails as a socket would when the host is down or
 * refuses the handshake.
 */
final class InProcessLink extends Channel {
    private final Route route;
    private final Supplier<@Nullable HostServers> host;
    private volatile @Nullable Handshake last;

    private record Handshake(HostTls tls, Optional<SSLHandshakeException> failure) {}

    /** Creates a channel that looks the host up for each call, because a reset replaces the host. */
    InProcessLink(HostAccess access, Supplier<@Nullable HostServers> host) {
        this.route = Route.of(access);
        this.host = host;
    }

    /** Returns a client builder with a retry back-off that is short enough for tests. */
    static FlintlockClient.Builder clientBuilder(HostAccess access) {
        return FlintlockClient.builder().access(access).retryPause(Duration.ofMillis(1));
    }

    @Override
    public String authority() {
        return route.endpoint().toString();
    }

    @Override
    public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
        HostServers servers = host.get();
        Channel channel = servers == null ? null : servers.channel();
        if (servers == null || channel == null) {
            return new Refused<>(new ConnectException("Connection refused"));
        }
        Optional<SSLHandshakeException> failure = handshake(servers.tls());
        return failure.isPresent() ? new Refused<>(failure.get()) : channel.newCall(method, options);
    }

    private Optional<SSLHandshakeException> handshake(HostTls tls) {
        Handshake known = last;
        if (known == null || !known.tls().equals(tls)) {
            known = new Handshake(tls, tls.handshake(route));
            last = known;
        }
        return known.failure();
    }

    /** A call that got no connection. */
    private static final class Refused<Q, R> extends ClientCall<Q, R> {
        private final IOException cause;

        Refused(IOException cause) {
            this.cause = cause;
        }

        @Override
        public void start(ClientCall.Listener<R> listener, Metadata headers) {
            listener.onClose(
                    Status.UNAVAILABLE.withDescription(cause.getMessage()).withCause(cause), new Metadata());
        }

        @Override
        public void request(int count) {}

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable reason) {}

        @Override
        public void halfClose() {}

        @Override
        public void sendMessage(Q message) {}
    }
}
