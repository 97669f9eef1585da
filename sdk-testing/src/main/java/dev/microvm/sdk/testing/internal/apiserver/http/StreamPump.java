package dev.microvm.sdk.testing.internal.apiserver.http;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.EventStream;
import io.netty.channel.ChannelHandlerContext;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/** Moves the lines of a stream to a connection, for as long as the connection takes them. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which stops the pump.
final class StreamPump {
    private final ChannelHandlerContext context;
    private final EventStream events;
    private final Framing framing;
    private final AtomicBoolean awake = new AtomicBoolean();
    private boolean stopped;

    StreamPump(ChannelHandlerContext context, EventStream events, Framing framing) {
        this.context = context;
        this.events = events;
        this.framing = framing;
    }

    void start() {
        events.open(this::wake);
        events.schedule(context.executor());
        framing.begin();
        pump();
    }

    /** Asks for a round of pumping. Any thread may call it, and it never waits. */
    void wake() {
        if (awake.compareAndSet(false, true)) {
            context.executor().execute(this::pump);
        }
    }

    void stop() {
        stopped = true;
        events.close();
    }

    private void pump() {
        awake.set(false);
        if (stopped) {
            return;
        }
        if (!context.channel().isWritable() && events.isOverrun()) {
            context.pipeline().firstContext().close();
            return;
        }
        while (context.channel().isWritable()) {
            Tree event = events.poll();
            if (event == null) {
                break;
            }
            byte[] json = Json.toBytes(event);
            byte[] line = Arrays.copyOf(json, json.length + 1);
            line[json.length] = '\n';
            context.write(framing.frame(line));
        }
        if (events.isFinished()) {
            stop();
            framing.end();
        } else {
            context.flush();
        }
    }
}
