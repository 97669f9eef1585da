package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Eventually.inBackground;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.ResourcesTest.machine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.client.resource.WatchEvent;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchAndWaitTest {
    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder()
            .release(ProviderRelease.V0_10_1)
            .clusterApi(ClusterApiVersion.V1BETA1)
            .start();

    @AutoClose
    private final MicrovmClient client =
            MicrovmClient.builder().server(server.url()).build();

    private final Resources<MicrovmMachine> machines = client.resources(MicrovmMachine.TYPE);

    private void setStatus(String name, Tree status) {
        machines.status().patch(name, Patch.merge(Map.of("status", status)));
    }

    @Test
    void watchReportsWhatExistsAndOutlivesAFailingListener() throws InterruptedException {
        machines.create(machine("a"));
        BlockingQueue<WatchEvent<MicrovmMachine>> events = new LinkedBlockingQueue<>();

        try (Watch watch = machines.watch(event -> {
            events.add(event);
            throw new IllegalStateException("a bug in the listener");
        })) {
            assertThat(events.remove().added()).isTrue();
            machines.edit("a", object -> object.withLabel("x", "1"));
            machines.delete("a");

            assertThat(events.take().previous().orElseThrow().labels()).isEmpty();
            assertThat(events.take().deleted()).isTrue();
            assertThat(watch.failure()).isEmpty();
        }
        eventually(() -> assertThat(server.faults().openWatches()).isZero());
    }

    @Test
    void indexesHoldAChangeBeforeListenersHearOfIt() throws InterruptedException {
        machines.create(machine("a").withLabel("tier", "edge"));
        try (Cache<MicrovmMachine> cache = machines.cache()) {
            Cache.Index<MicrovmMachine> byTier = cache.indexByLabel("tier");
            BlockingQueue<List<Integer>> sizes = new LinkedBlockingQueue<>();
            cache.subscribe(event -> sizes.add(
                    List.of(byTier.get("edge").size(), byTier.get("core").size())));

            // An index may run ahead of a listener, so each change waits until the last has been heard of.
            assertThat(sizes.take()).containsExactly(1, 0);
            machines.edit("a", object -> object.withLabel("tier", "core"));
            assertThat(sizes.take()).containsExactly(0, 1);
            machines.delete("a");
            assertThat(sizes.take()).containsExactly(0, 0);
            assertThat(cache.find("default", "a")).isEmpty();
        }
    }

    @Test
    void indexesByOwnerAndByAnyKeys() {
        MicrovmMachine owner = machines.create(machine("a"));
        MicrovmMachine owned = machines.create(ResourcesTest.ownedBy(owner, "bb"));

        try (Cache<MicrovmMachine> cache = machines.cache()) {
            assertThat(cache.indexByOwnerUid().get(owner.metadata().uid().orElseThrow()))
                    .containsExactly(owned);
            Cache.Index<MicrovmMachine> byName = cache.index(object -> List.of(object.name(), "any"));
            assertThat(byName.get("a")).containsExactly(owner);
            assertThat(byName.get("any")).containsExactly(owner, owned);
        }
    }

    @Test
    void cacheReportsWhenItIsDisconnected() {
        try (Cache<MicrovmMachine> cache = machines.cache()) {
            eventually(() -> assertThat(server.faults().openWatches()).isOne());
            server.faults().add(Fault.status(403).always());
            server.faults().dropWatches();
            eventually(() ->
                    assertThat(cache.failure().map(MicrovmException::reason)).contains(Reason.FORBIDDEN));

            server.faults().clear();

            eventually(() -> assertThat(cache.failure()).isEmpty());
        }
    }

    @Test
    void phaseConditionTrustsOnlyACurrentStatus() {
        WaitCondition<Unstructured> running = Conditions.phase("Running");
        Unstructured object = Unstructured.fromTree(Yaml.readTree("{status: {phase: Running, observedGeneration: 1}}"));

        assertThat(running.isMetBy(object)).isTrue();
        assertThat(running.isMetBy(object.with("metadata", Map.of("generation", 2))))
                .isFalse();
        assertThat(running.failureOf(object.with("status", Map.of("phase", "Failed"))))
                .contains("it has failed");
    }

    @Test
    void waitsForAnObjectThatDoesNotExistYet() {
        CompletableFuture<MicrovmMachine> wait = watching(() -> machines.await("a", Conditions.ready(), PATIENCE));

        machines.create(machine("a"));
        setStatus("a", Tree.of("ready", true));

        assertThat(wait.join().status().ready()).contains(true);
        eventually(() -> assertThat(server.faults().openWatches()).isZero());
    }

    @Test
    void waitEndsWhenTheGoalCanNoLongerBeReached() {
        machines.create(machine("fails"));
        machines.create(machine("goes"));
        CompletableFuture<MicrovmMachine> deleted =
                watching(() -> machines.await("goes", Conditions.ready(), PATIENCE));

        setStatus("fails", Tree.of("vmState", "failed"));
        machines.delete("goes");

        assertThatThrownBy(() -> machines.await("fails", Conditions.ready(), PATIENCE))
                .isInstanceOf(WaitFailedException.class)
                .hasMessageContaining("its microVM has failed");
        assertThatThrownBy(deleted::join)
                .hasCauseInstanceOf(WaitFailedException.class)
                .hasMessageContaining("it was deleted");
    }

    @Test
    void timeoutSaysWhatWasLastSeen() {
        machines.create(machine("a").withMetadata(machine("a").metadata().withFinalizers("example.com/hold")));
        setStatus("a", Tree.of("vmState", "pending"));
        machines.delete("a");

        assertThatThrownBy(() -> machines.await("a", Conditions.ready(), Duration.ofMillis(20)))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageStartingWith(
                        "Timed out after 20ms waiting for MicrovmMachine default/a to be ready; last seen:")
                .hasMessageContaining("vmState=pending");
        assertThatThrownBy(() -> machines.awaitDeleted("a", Duration.ZERO)).hasMessageContaining("example.com/hold");
    }

    @Test
    void waitForDeletionFollowsTheUid() {
        machines.create(machine("a"));
        CompletableFuture<Boolean> wait = watching(() -> {
            machines.awaitDeleted("a", PATIENCE);
            return true;
        });

        server.faults().silenceWatches();
        machines.delete("a");
        machines.create(machine("a"));
        server.faults().dropWatches();

        assertThat(wait.join()).isTrue();
    }

    @Test
    void interruptedWaitKeepsTheFlag() {
        AtomicReference<Thread> waiter = new AtomicReference<>();
        CompletableFuture<List<Object>> outcome = watching(() -> {
            waiter.set(Thread.currentThread());
            MicrovmException failure = catchThrowableOfType(
                    MicrovmException.class, () -> machines.await("a", Conditions.exists(), PATIENCE));
            return List.of(failure.reason(), Thread.currentThread().isInterrupted());
        });

        waiter.get().interrupt();

        assertThat(outcome.join()).containsExactly(Reason.INTERRUPTED, true);
    }

    @Test
    void closingTheClientEndsItsWaits() {
        CompletableFuture<MicrovmMachine> wait = watching(() -> machines.await("a", Conditions.exists(), PATIENCE));

        client.close();

        assertThatThrownBy(wait::join).hasCauseInstanceOf(IllegalStateException.class);
    }

    /** Starts a wait, and returns once it is watching. */
    private <T> CompletableFuture<T> watching(Supplier<T> wait) {
        CompletableFuture<T> result = inBackground(wait);
        eventually(() -> assertThat(server.faults().openWatches()).isOne());
        return result;
    }
}
