package dev.microvm.sdk.testing;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Counts what the whole JVM holds. */
public final class Leaks {
    private Leaks() {}

    /** Returns the number of open files and sockets. Where the platform does not tell, the test is skipped. */
    public static long openFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : Assumptions.<Long>abort("This platform does not count open files");
    }

    /** Returns the bytes of heap that a collection leaves in use. */
    static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /**
     * Returns the SDK's and OkHttp's threads that are alive, apart from those of the fakes. OkHttp's idle threads belong to
     * the whole JVM and do not count. One of them keeps its last task's name for as long as any client has a task due.
     */
    public static Set<Thread> clientThreads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Stream.of(thread.getValue())
                        .noneMatch(frame -> frame.getMethodName().equals("awaitTaskToRun")))
                .map(Map.Entry::getKey)
                .filter(thread -> thread.getName().matches("microvm-(watch|wait|callback).*|OkHttp (?!TaskRunner).*"))
                .collect(Collectors.toSet());
    }

    /** Returns the client threads that are not in {@code before}. */
    public static List<String> clientThreadsSince(Set<Thread> before) {
        return clientThreads().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .toList();
    }
}
