package dev.microvm.sdk.flintlock.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.model.internal.support.net.ProxyUrl;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ProxyDetector;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.grpc.stub.MetadataUtils;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens gRPC channels to hosts. */
public final class Channels {
    public static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private static final Logger LOG = LoggerFactory.getLogger(Channels.class);

    /**
     * At debug level, gRPC logs each header and the start of each message to this logger, and has no setting to stop
     * that.
     */
    private static final Logger FRAME_LOG =
            LoggerFactory.getLogger(NettyChannelBuilder.class.getPackageName() + ".NettyClientHandler");

    private Channels() {}

    /** Returns a channel that dials on its first call. */
    static ManagedChannel open(Route route) {
        if (URI.create("//" + route.endpoint()).getHost() == null) {
            throw new MicrovmException(
                    Reason.CONFIGURATION,
                    "The endpoint " + route.endpoint()
                            + " has a name that gRPC cannot dial, such as one with '_'; give its address");
        }
        if (FRAME_LOG.isDebugEnabled()) {
            LOG.warn(
                    "gRPC will log what is sent to {}, tokens included. Set the logger io.grpc.netty to info",
                    route.endpoint());
        }
        NettyChannelBuilder builder = NettyChannelBuilder.forTarget("dns:///"
                        + route.endpoint().toString().replace("[", "%5B").replace("]", "%5D"))
                // A service config from DNS could turn on gRPC's own retries, which would repeat a create.
                .disableServiceConfigLookUp()
                // Keep-alive detects a connection that died silently. Go servers
                // disconnect clients that ping more often.
                .keepAliveTime(6, TimeUnit.MINUTES)
                .directExecutor();
        route.proxy().ifPresent(proxy -> builder.proxyDetector(through(proxy)));
        if (route.plaintext()) {
            return builder.usePlaintext().build();
        }
        SslContextBuilder tls = SslContextBuilder.forClient();
        if (!route.authorities().isEmpty()) {
            tls.trustManager(route.authorities());
        }
        route.identity().ifPresent(identity -> tls.keyManager(identity.key(), identity.chain()));
        return builder.sslContext(tls13(tls)).build();
    }

    /** Finishes a context for HTTP/2 over TLS 1.3, flintlock's minimum, on the JDK's own implementation. */
    public static SslContext tls13(SslContextBuilder builder) {
        try {
            return GrpcSslContexts.configure(builder, SslProvider.JDK)
                    .protocols("TLSv1.3")
                    .build();
        } catch (SSLException e) {
            throw new MicrovmException(Reason.CONFIGURATION, "TLS 1.3 cannot be set up: " + e.getMessage(), e);
        }
    }

    /** Returns a channel that sends a token with every call. */
    public static Channel withToken(Channel channel, String token) {
        Metadata headers = new Metadata();
        // The daemon wants the bare token here, not the user:password of HTTP's scheme.
        headers.put(AUTHORIZATION, "Basic " + GuestData.encode(token));
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    /**
     * Returns a channel whose calls keep the values of the caller's gRPC context and not its cancellation. A service
     * whose own request was cancelled must still be able to find and delete its microVM.
     */
    static Channel outlivingContext(Channel channel) {
        return ClientInterceptors.intercept(channel, new ClientInterceptor() {
            @Override
            public <Q, R> ClientCall<Q, R> interceptCall(
                    MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
                Context fork = Context.current().fork();
                Context previous = fork.attach();
                try {
                    return next.newCall(method, options);
                } finally {
                    fork.detach(previous);
                }
            }
        });
    }

    private static ProxyDetector through(ProxyUrl proxy) {
        String[] credentials = proxy.userInfo().split(":", 2);
        String user = decode(credentials[0]);
        String password = credentials.length > 1 ? decode(credentials[1]) : "";
        return target -> HttpConnectProxiedSocketAddress.newBuilder()
                .setProxyAddress(new InetSocketAddress(
                        InetAddress.getByName(proxy.endpoint().host()),
                        proxy.endpoint().port()))
                .setTargetAddress((InetSocketAddress) target)
                .setUsername(user.isEmpty() ? null : user)
                .setPassword(user.isEmpty() ? null : password)
                .build();
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            // Not kept as the cause, whose message quotes part of the password.
            throw new MicrovmException(
                    Reason.CONFIGURATION, "The proxy's user or password has a '%' that must be written %25");
        }
    }
}
