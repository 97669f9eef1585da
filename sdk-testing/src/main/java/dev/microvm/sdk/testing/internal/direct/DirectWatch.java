package dev.microvm.sdk.testing.internal.direct;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.EventStream;
import dev.microvm.sdk.testing.internal.controller.Gateway;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pulls the events of a server's watch on the engine's thread, and opens another when a fault has ended it. */
final class DirectWatch {
    private static final long RETRY_MILLIS = 50;

    private final Supplier<EventStream> source;
    private final Executor engine;
    private final Gateway.Listener listener;
    private final AtomicBoolean awake = new AtomicBoolean();
    private @Nullable EventStream events;
    private boolean closed;

    DirectWatch(Supplier<EventStream> source, Executor engine, Gateway.Listener listener) {
        this.source = source;
        this.engine = engine;
        this.listener = listener;
    }

    synchronized void open() {
        EventStream opened = source.get();
        opened.open(this::wake);
        events = opened;
        wake();
    }

    private void wake() {
        if (awake.compareAndSet(false, true)) {
            engine.execute(this::pull);
        }
    }

    private synchronized void pull() {
        awake.set(false);
        EventStream stream = events;
        if (closed) {
            return;
        }
        if (stream == null || stream.isFinished()) {
            reopen();
            return;
        }
        for (Tree event = stream.poll(); event != null; event = stream.poll()) {
            if (!event.string("type").equals("ERROR")) {
                listener.changed(event.tree("object"), event.string("type").equals("DELETED"));
            }
        }
        if (stream.isFinished()) {
            wake();
        }
    }

    private void reopen() {
        stop();
        try {
            open();
            listener.missedChanges();
        } catch (MicrovmException e) {
            stop();
            CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, engine)
                    .execute(this::wake);
        }
    }

    private void stop() {
        if (events != null) {
            events.close();
            events = null;
        }
    }

    synchronized void close() {
        closed = true;
        stop();
    }
}
