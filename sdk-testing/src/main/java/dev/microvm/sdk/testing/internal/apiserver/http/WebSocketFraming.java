package dev.microvm.sdk.testing.internal.apiserver.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends a stream over a WebSocket, one text frame for each line. The fabric8 client watches this way. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is all there is to do.
final class WebSocketFraming extends SimpleChannelInboundHandler<WebSocketFrame> implements Framing {
    private static final int MAX_FRAME_BYTES = 64 * 1024;

    private final ChannelHandlerContext connection;
    private final FullHttpRequest request;
    private final WebSocketServerHandshaker handshaker;

    private WebSocketFraming(ChannelHandlerContext connection, HttpRequest head) {
        this.connection = connection;
        request = new DefaultFullHttpRequest(head.protocolVersion(), head.method(), head.uri(), Unpooled.EMPTY_BUFFER);
        request.headers().set(head.headers());
        handshaker = new WebSocketServerHandshaker13(head.uri(), null, false, MAX_FRAME_BYTES);
    }

    static Optional<Framing> requestedBy(@Nullable HttpRequest head, ChannelHandlerContext connection) {
        return Optional.ofNullable(head)
                .filter(request -> request.headers().containsValue(HttpHeaderNames.CONNECTION, "upgrade", true)
                        && request.headers().contains(HttpHeaderNames.UPGRADE, "websocket", true)
                        && request.headers().contains(HttpHeaderNames.SEC_WEBSOCKET_KEY))
                .map(request -> new WebSocketFraming(connection, request));
    }

    @Override
    public void begin() {
        connection.pipeline().addLast(this);
        handshaker.handshake(connection.channel(), request);
    }

    @Override
    public Object frame(byte[] line) {
        return new TextWebSocketFrame(Unpooled.wrappedBuffer(line));
    }

    @Override
    public void end() {
        handshaker.close(connection.channel(), new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        if (frame instanceof CloseWebSocketFrame) {
            end();
        } else if (frame instanceof PingWebSocketFrame) {
            context.writeAndFlush(new PongWebSocketFrame(frame.content().retain()));
        }
    }
}
