package dev.microvm.sdk.model.internal.support.threads;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks, away from the threads that do I/O. One thread serves quick callbacks. Another thread is added
 * whenever the running callbacks block the queue for a moment, so one callback can safely wait for another.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The checks throw nothing, and a closed timer drops them.
public final class Callbacks implements Executor, AutoCloseable {
    private static final long STALL_MILLIS = 50;
    private static final long IDLE_SECONDS = 10;

    private static final class IoThread extends Thread {
        IoThread(String name, Runnable task) {
            super(task, name);
            setDaemon(true);
        }
    }

    private final ThreadPoolExecutor pool;
    private final ScheduledThreadPoolExecutor timer;
    private final AtomicBoolean checking = new AtomicBoolean();

    @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // It grows by raising its core size.
    public Callbacks(String name) {
        pool = new ThreadPoolExecutor(
                1,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> DaemonThreads.create(name, task),
                // A call that ends after its client has closed still runs its callback.
                (task, closed) -> task.run());
        pool.allowCoreThreadTimeOut(true);
        timer = scheduler(name + "-timer", 1);
    }

    /** Returns a thread for the SDK's own I/O, which has not been started. */
    public static Thread ioThread(String name, Runnable task) {
        return new IoThread(name, task);
    }

    /**
     * Returns a scheduler that runs on I/O threads. It has no threads while it is idle, and drops its tasks once it is
     * shut down.
     */
    public static ScheduledThreadPoolExecutor scheduler(String name, int threads) {
        ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(
                threads, task -> ioThread(name, task), new ThreadPoolExecutor.DiscardPolicy());
        scheduler.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        scheduler.allowCoreThreadTimeOut(true);
        scheduler.setRemoveOnCancelPolicy(true);
        scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return scheduler;
    }

    @Override
    public void execute(Runnable callback) {
        pool.execute(callback);
        checkSoon();
    }

    /** Runs a callback after a time, unless the result is cancelled first. */
    public Future<?> executeAfter(Duration delay, Runnable callback) {
        return timer.schedule(() -> execute(callback), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs a callback on the current thread, unless that is an I/O thread, in which case the pool runs it. */
    public void runOffIoThread(Runnable callback) {
        if (Thread.currentThread() instanceof IoThread) {
            execute(callback);
        } else {
            callback.run();
        }
    }

    private void checkSoon() {
        if (checking.compareAndSet(false, true)) {
            Runnable next = pool.getQueue().peek();
            timer.schedule(() -> check(next), STALL_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void check(@Nullable Runnable wasNext) {
        checking.set(false);
        Runnable next = pool.getQueue().peek();
        if (next == null) {
            pool.setCorePoolSize(1);
            return;
        }
        if (next.equals(wasNext)) {
            pool.setCorePoolSize(pool.getPoolSize() + 1);
        }
        checkSoon();
    }

    /** Lets the threads end once the queued callbacks have run. */
    @Override
    public void close() {
        timer.shutdown();
        pool.shutdown();
    }
}
