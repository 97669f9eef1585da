package dev.microvm.sdk.model.internal.support.threads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Makes named daemon threads. */
public final class DaemonThreads {
    private DaemonThreads() {}

    /** Returns a pool that has a thread for each running task, and none when it has been idle for a minute. */
    public static ExecutorService pool(String name) {
        return Executors.newCachedThreadPool(task -> create(name, task));
    }

    /** Returns a thread that has not been started. */
    public static Thread create(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
