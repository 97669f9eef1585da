package dev.microvm.sdk.testing;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Counts the whole JVM's threads, sockets and heap, so no other test may run beside it. */
@Isolated
class EnvironmentLeakTest {
    /** The default is low, since each round runs a cluster. {@code -Dmicrovm.leakRounds=1000} is the full test. */
    private static final int ROUNDS = Integer.getInteger("microvm.leakRounds", 30);

    /** Room for the caches of the JVM and of Netty. It does not grow with the rounds, and is less than 35 KB for each. */
    private static final long HEAP_ALLOWANCE = 1 << 20;

    @Test
    void closedEnvironmentsLeaveNoThreadSocketOrHeapBehind() {
        for (int warmUp = 0; warmUp < 5; warmUp++) {
            useAndClose();
        }
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        long files = Leaks.openFiles();
        long heap = Leaks.liveHeap();

        List<WeakReference<Object>> remains = Stream.generate(EnvironmentLeakTest::useAndClose)
                .limit(ROUNDS)
                .flatMap(List::stream)
                .toList();

        eventually(() -> {
            assertThat(Leaks.openFiles()).isLessThanOrEqualTo(files);
            // The pools of OkHttp and of the fake servers serve the whole JVM, and let idle threads go in time.
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !threads.contains(thread))
                    .allMatch(thread -> thread.isDaemon() && !thread.getName().matches("microvm-(watch|simulation).*"))
                    .hasSizeLessThan(10);
            assertThat(Leaks.liveHeap()).isLessThan(heap + HEAP_ALLOWANCE);
            assertThat(remains).filteredOn(reference -> reference.get() != null).isEmpty();
        });
    }

    private static List<WeakReference<Object>> useAndClose() {
        try (FakeEnvironment fake = FakeEnvironment.start()) {
            fake.client().clusters().apply(Labs.SMALL.withWorkerPools()).awaitRunning(Labs.PATIENCE);
            return Stream.of(fake.client(), fake.hosts(), fake.apiServer().faults(), fake.simulation())
                    .map(WeakReference<Object>::new)
                    .toList();
        }
    }
}
