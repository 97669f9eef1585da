package dev.microvm.sdk.testing.internal.apiserver.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiResponse;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.Query;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the requests of one connection and answers them in order. Everything here runs on the connection's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is all there is to do.
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int MAX_BODY_BYTES = 3 * 1024 * 1024;
    private static final int MAX_PIPELINED = 64;

    /** A request that waits for its turn. */
    private record Exchange(
            Supplier<CompletableFuture<ApiResponse>> answer,
            @Nullable HttpRequest head) {
        boolean keepAlive() {
            return head != null && HttpUtil.isKeepAlive(head);
        }
    }

    private final Function<ApiRequest, CompletableFuture<ApiResponse>> handler;
    private final Deque<Exchange> waiting = new ArrayDeque<>();
    private ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private long bodyBytes;
    private @Nullable HttpRequest head;
    private @Nullable StreamPump stream;
    private boolean busy;

    Connection(Function<ApiRequest, CompletableFuture<ApiResponse>> handler) {
        this.handler = handler;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (part.decoderResult().isFailure()) {
            head = null;
            enqueue(context, new Exchange(refuse(ApiResponse.text(400, "400 Bad Request")), null));
            return;
        }
        if (part instanceof HttpRequest request) {
            head = request;
            bodyBytes = 0;
        }
        if (part instanceof HttpContent content) {
            // An oversized body is read and thrown away, since a client that is still sending would miss the answer.
            bodyBytes += content.content().readableBytes();
            if (bodyBytes <= MAX_BODY_BYTES) {
                body.writeBytes(ByteBufUtil.getBytes(content.content()));
            }
        }
        if (part instanceof LastHttpContent && head != null) {
            Exchange exchange = new Exchange(answer(head), head);
            body = new ByteArrayOutputStream(0);
            enqueue(context, exchange);
        }
    }

    private Supplier<CompletableFuture<ApiResponse>> answer(HttpRequest request) {
        if (bodyBytes > MAX_BODY_BYTES) {
            String message = "Request entity too large: limit is " + MAX_BODY_BYTES;
            return refuse(new Failure(413, "RequestEntityTooLarge", message, null).toResponse());
        }
        try {
            QueryStringDecoder uri = new QueryStringDecoder(request.uri());
            List<String> path = new ArrayList<>(Arrays.asList(uri.path().split("/", -1)));
            path.removeIf(String::isEmpty);
            ApiRequest whole = new ApiRequest(
                    request.method().name(),
                    request.uri(),
                    path,
                    new Query(uri.parameters()),
                    request.headers(),
                    body.toByteArray(),
                    null);
            return () -> handler.apply(whole);
        } catch (IllegalArgumentException e) {
            return refuse(ApiResponse.text(400, "400 Bad Request"));
        }
    }

    private static Supplier<CompletableFuture<ApiResponse>> refuse(ApiResponse response) {
        return () -> CompletableFuture.completedFuture(response);
    }

    private void enqueue(ChannelHandlerContext context, Exchange exchange) {
        waiting.add(exchange);
        if (waiting.size() > MAX_PIPELINED) {
            context.close();
        } else {
            next(context);
        }
    }

    private void next(ChannelHandlerContext context) {
        if (busy || waiting.isEmpty() || !context.channel().isWritable()) {
            return;
        }
        busy = true;
        Exchange exchange = waiting.remove();
        exchange.answer().get().whenComplete((response, failure) -> {
            Runnable send = () -> send(context, failure == null ? response : crashed(failure), exchange);
            if (context.executor().inEventLoop()) {
                send.run();
            } else {
                context.executor().execute(send);
            }
        });
    }

    private static ApiResponse crashed(Throwable failure) {
        LOG.error("The fake API server failed on a request", failure);
        return Failure.internal(failure.toString()).toResponse();
    }

    private void send(ChannelHandlerContext context, ApiResponse response, Exchange exchange) {
        boolean keepAlive = exchange.keepAlive();
        ApiResponse encoded = response instanceof ApiResponse.Document document ? document.encode() : response;
        if (encoded instanceof ApiResponse.Whole whole) {
            HttpResponse message = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.valueOf(whole.code()),
                    Unpooled.wrappedBuffer(whole.body()));
            HttpUtil.setContentLength(message, whole.body().length);
            finish(
                    context,
                    context.writeAndFlush(withHeaders(message, whole.contentType(), whole.headers())),
                    keepAlive);
        } else if (response instanceof ApiResponse.Streamed streamed
                && context.channel().isActive()) {
            Framing framing = WebSocketFraming.requestedBy(exchange.head(), context)
                    .orElseGet(() -> chunks(context, streamed, keepAlive));
            StreamPump pump = new StreamPump(context, streamed.events(), framing);
            stream = pump;
            pump.start();
        } else {
            context.close();
        }
    }

    private Framing chunks(ChannelHandlerContext context, ApiResponse.Streamed response, boolean keepAlive) {
        return new Framing() {
            @Override
            public void begin() {
                HttpResponse message = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
                HttpUtil.setTransferEncodingChunked(message, true);
                context.write(withHeaders(message, ApiResponse.JSON, response.headers()));
            }

            @Override
            public Object frame(byte[] line) {
                return new DefaultHttpContent(Unpooled.wrappedBuffer(line));
            }

            @Override
            public void end() {
                stream = null;
                finish(context, context.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT), keepAlive);
            }
        };
    }

    private void finish(ChannelHandlerContext context, ChannelFuture written, boolean keepAlive) {
        if (keepAlive) {
            busy = false;
            next(context);
        } else {
            written.addListener(ChannelFutureListener.CLOSE);
        }
    }

    private static HttpResponse withHeaders(
            HttpResponse message, String contentType, List<Map.Entry<String, String>> headers) {
        message.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .set(
                        "Audit-Id",
                        new UUID(
                                ThreadLocalRandom.current().nextLong(),
                                ThreadLocalRandom.current().nextLong()))
                .set(HttpHeaderNames.CACHE_CONTROL, "no-cache, private");
        for (Map.Entry<String, String> header : headers) {
            // Netty writes one byte for each character, and the real server sends UTF-8.
            message.headers()
                    .add(header.getKey(), new String(header.getValue().getBytes(UTF_8), StandardCharsets.ISO_8859_1));
        }
        return message;
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (stream != null) {
            stream.wake();
        }
        next(context);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (stream != null) {
            stream.stop();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing a connection to the fake API server", cause);
        context.close();
    }
}
