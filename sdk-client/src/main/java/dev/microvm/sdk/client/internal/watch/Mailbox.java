package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers events to one of a user's listeners, one at a time and in order, on a thread that is not used for I/O. */
public final class Mailbox {
    /** How long closing waits for a listener that is running, before it interrupts it. */
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Mailbox.class);

    private final Executor callbacks;
    private final Consumer<Mailbox> onClose;
    private final Deque<Runnable> events = new ArrayDeque<>();
    private long posted;
    private long delivered;
    private boolean delivering;
    private boolean closed;
    private @Nullable Thread running;

    Mailbox(Executor callbacks, Consumer<Mailbox> onClose) {
        this.callbacks = callbacks;
        this.onClose = onClose;
    }

    public void post(Runnable event) {
        synchronized (this) {
            if (closed) {
                return;
            }
            events.add(event);
            posted++;
            if (delivering) {
                return;
            }
            delivering = true;
        }
        callbacks.execute(this::deliverAll);
    }

    /** Runs {@code fill}, and delivers the events that it posts to this new mailbox on the calling thread. */
    public void deliverHere(Runnable fill) {
        synchronized (this) {
            delivering = true;
        }
        fill.run();
        for (int left = backlog(); left > 0 && deliverOne(); ) {
            left--;
        }
        callbacks.execute(this::deliverAll);
    }

    private synchronized int backlog() {
        return events.size();
    }

    private void deliverAll() {
        while (deliverOne()) {
            // A listener may have left the interrupt flag set, which must not fail the next event's calls.
            boolean unused = Thread.interrupted();
        }
    }

    private boolean deliverOne() {
        Runnable event;
        synchronized (this) {
            event = events.poll();
            if (event == null) {
                delivering = false;
                return false;
            }
            running = Thread.currentThread();
        }
        try {
            event.run();
        } catch (Throwable e) {
            // This includes Errors, and checked exceptions that other JVM languages throw undeclared.
            LOG.warn("A listener failed", e);
        }
        synchronized (this) {
            running = null;
            delivered++;
            notifyAll();
        }
        return true;
    }

    /** Blocks until no more than {@code most} of the events posted so far are undelivered. */
    public synchronized void awaitBacklog(int most) {
        long enough = posted - most;
        try {
            while (delivered < enough && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for a listener");
        }
    }

    /** Drops what is undelivered, and gives a listener that is running on another thread a moment to finish. */
    public void close() {
        if (stop()) {
            awaitListener(Deadline.after(CLOSE_TIMEOUT));
        }
    }

    /** Stops delivery, and tells whether the mailbox was open. */
    synchronized boolean stop() {
        boolean wasOpen = !closed;
        closed = true;
        events.clear();
        notifyAll();
        onClose.accept(this);
        return wasOpen;
    }

    synchronized void awaitListener(Deadline deadline) {
        try {
            while (running != null && !running.equals(Thread.currentThread())) {
                if (deadline.hasPassed()) {
                    running.interrupt();
                    return;
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
