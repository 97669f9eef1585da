package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Leaks.openFiles;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Counts the whole JVM's threads and sockets, so no other test may run beside it. */
@Isolated
class FlintlockLeakTest {
    @Test
    void closedHostsClientsAndFleetsLeaveNoThreadSocketOrHeapBehind() throws InterruptedException {
        // The last test's threads would be used again if they were still there, and none would count as started.
        for (Thread earlier : grpcThreads()) {
            earlier.join(5_000);
        }
        List<Thread> threadsBefore = grpcThreads();
        List<WeakReference<Object>> used = new ArrayList<>();
        useAndClose(true, used);
        long filesBefore = openFiles();

        for (int round = 0; round < 1000; round++) {
            useAndClose(round % 20 == 0, used);
        }

        List<Thread> started = grpcThreads().stream()
                .filter(thread -> !threadsBefore.contains(thread))
                .toList();
        assertThat(started).isNotEmpty().allMatch(Thread::isDaemon);
        // gRPC's threads are shared by every channel in the process, and end a second after the last.
        eventually(() -> {
            assertThat(started).noneMatch(Thread::isAlive);
            assertThat(openFiles()).isLessThanOrEqualTo(filesBefore);
            System.gc();
            assertThat(used).filteredOn(reference -> reference.get() != null).isEmpty();
        });
    }

    private static List<Thread> grpcThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches(".*(grpc|flintlock).*"))
                .toList();
    }

    private static void useAndClose(boolean overASocket, List<WeakReference<Object>> used) {
        try (FakeFlintlock host = overASocket ? FakeFlintlock.start().listen(0) : FakeFlintlock.start();
                FlintlockFleet fleet = FlintlockFleet.create(access -> host.client())) {
            fleet.addHost(host.access());
            assertThat(fleet.onEach(client -> client.exec(client.create(SPEC).uid(), Command.of("true")))
                            .failures())
                    .isEmpty();
            used.add(new WeakReference<>(host));
            used.add(new WeakReference<>(fleet.client(host.endpoint())));
        }
    }
}
