package dev.microvm.sdk.testing.internal.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private static final Key FIRST = new Key(Kind.MACHINE, "default", "b");
    private static final Key SECOND = new Key(Kind.MACHINE, "default", "a");
    private static final Key OWNER = new Key(Kind.CLUSTER, "default", "lab");

    private final WorkQueue queue = new WorkQueue(List.of(Kind.MACHINE, Kind.CLUSTER));

    @Test
    void givesEachKeyOnceByKindAndThenInTurn() {
        List.of(OWNER, FIRST, SECOND, OWNER, FIRST, new Key(Kind.SECRET, "default", "uncontrolled"))
                .forEach(queue::add);

        assertThat(drain()).containsExactly(FIRST, SECOND, OWNER);
    }

    @Test
    void aFailedKeyIsDueAgainUntilItSucceeds() {
        queue.failed(FIRST, "no host");
        queue.retryFailed();
        assertThat(drain()).containsExactly(FIRST);

        queue.succeeded(FIRST);
        queue.retryFailed();
        assertThat(drain()).isEmpty();
    }

    private List<Key> drain() {
        List<Key> taken = new ArrayList<>();
        while (!queue.isEmpty()) {
            taken.add(queue.take());
        }
        return taken;
    }
}
