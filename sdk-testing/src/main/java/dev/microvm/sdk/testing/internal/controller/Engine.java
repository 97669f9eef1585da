package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every controller on one thread, to which watches, hosts and tests hand their work. */
public final class Engine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** How soon an idle engine notices that a test has moved the clock or taken a host down. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Api api;
    private final WorkQueue queue;
    private final Map<Kind, Controller> controllers;
    private final Runnable pollForWork;
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final List<Runnable> watchEnds = new ArrayList<>();
    private final Thread thread = DaemonThreads.create("microvm-simulation", this::run);
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private volatile boolean closed;
    private boolean held;

    /**
     * Creates the engine. {@code pollForWork} is a cheap task that polls for work that no watch or listener reports.
     */
    public Engine(Api api, WorkQueue queue, Map<Kind, Controller> controllers, Runnable pollForWork) {
        this.api = api;
        this.queue = queue;
        this.controllers = controllers;
        this.pollForWork = pollForWork;
    }

    public void start() {
        try {
            for (Kind kind : Kind.values()) {
                watchEnds.add(api.watch(kind, this::post));
            }
        } catch (RuntimeException e) {
            watchEnds.forEach(Runnable::run);
            throw e;
        }

        thread.start();
    }

    /** Has the engine's thread run a task between two passes. */
    public void post(Runnable task) {
        inbox.add(task);
    }

    /** Runs a task as {@link #post} does, and waits for the result. */
    public <T> T call(Supplier<T> task) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(task, this::post);
        try {
            CompletableFuture.anyOf(result, stopped).get();
            if (!result.isDone()) {
                throw new IllegalStateException("The simulation is closed");
            }
            return result.get();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for the simulation");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        }
    }

    /** Stops or resumes the passes. Once a call with true has returned, no pass is under way. */
    public void setHeld(boolean hold) {
        call(() -> held = hold);
    }

    /** Gives every object one pass, on the server's present state, and tells whether anything was written. */
    public boolean step() {
        return call(this::sweep);
    }

    /** Runs until a pass over everything writes nothing, and tells whether that happened in time. */
    public boolean settle(Deadline deadline) {
        return call(() -> {
            pollForWork.run();
            do {
                while (!queue.isEmpty() && !deadline.hasPassed() && !closed) {
                    reconcile(queue.take());
                }
                if (!sweep()) {
                    return true;
                }
            } while (!deadline.hasPassed() && !closed);
            return false;
        });
    }

    @Override
    public void close() {
        closed = true;
        watchEnds.forEach(Runnable::run);
        post(() -> {});
        stopped.join();
    }

    private void run() {
        try {
            while (!closed) {
                Runnable task = held
                        ? inbox.take()
                        : inbox.poll(
                                queue.isEmpty() ? Math.min(queue.nanosToRetry(), POLL_NANOS) : 0, TimeUnit.NANOSECONDS);
                if (task != null) {
                    task.run();
                } else {
                    pollForWork.run();
                    queue.retryIfTime();
                    if (!queue.isEmpty()) {
                        reconcile(queue.take());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stopped.complete(true);
        }
    }

    private boolean sweep() {
        api.refreshAll();
        pollForWork.run();
        queue.retryFailed();
        List<Key> keys = Stream.concat(api.store().keys().stream(), queue.failures().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        queue.clear();
        long before = api.writes();
        for (Kind kind : queue.kinds()) {
            keys.stream().filter(key -> key.kind() == kind).forEach(this::reconcile);
        }
        return api.writes() > before;
    }

    private void reconcile(Key key) {
        Controller controller = controllers.get(key.kind());
        Optional<CapiObject> object = api.store().find(key);
        try {
            if (controller != null && object.isPresent()) {
                Draft draft = api.edit(object.get());
                try {
                    controller.reconcile(draft);
                } catch (ReconcileException e) {
                    draft.save();
                    throw e;
                }
                draft.save();
            }
            queue.succeeded(key);
        } catch (ReconcileException | MicrovmException e) {
            if (e instanceof MicrovmException && wasBehind(key)) {
                // This is not a failure: another writer was first, and the newer state gets a pass of its own.
                api.countWrite();
                queue.succeeded(key);
            } else {
                queue.failed(key, String.valueOf(e.getMessage()));
            }
        } catch (RuntimeException e) {
            LOG.error("The simulation has a bug: its pass over {} failed", key, e);
            queue.failed(key, e.toString());
        }
    }

    private boolean wasBehind(Key key) {
        try {
            return api.refresh(key);
        } catch (MicrovmException e) {
            return false;
        }
    }
}
