package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Cache;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listeners that fail or block. */
@MicrovmTest
class ListenersTest {
    private final FakeEnvironment fake;
    private final Resources<Unstructured> maps;

    ListenersTest(FakeEnvironment fake) {
        this.fake = fake;
        this.maps = fake.client().resources(ResourceTypes.CONFIG_MAP);
    }

    static Stream<Throwable> failures() {
        return Stream.of(
                new StackOverflowError(), new NoClassDefFoundError(), new IOException(), new InterruptedException());
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> List<String> raise(Throwable failure) throws E {
        throw (E) failure;
    }

    private void create(String name) {
        maps.create(Unstructured.of(ResourceTypes.CONFIG_MAP, name));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void whateverACallbackThrowsHarmsNoOther(Throwable failure) {
        create("a");
        List<String> heard = new CopyOnWriteArrayList<>();
        try (MicrovmClient client = MicrovmClient.builder()
                        .kubeconfigText(fake.kubeconfig())
                        .callListener(call -> raise(failure))
                        .build();
                Cache<Unstructured> cache =
                        client.resources(ResourceTypes.CONFIG_MAP).cache();
                Watch watch = client.resources(ResourceTypes.CONFIG_MAP).watch(event -> raise(failure))) {
            cache.index(object -> raise(failure));
            cache.subscribe(event -> raise(failure));
            cache.subscribe(event -> heard.add(event.object().name()));
            create("b");
            create("c");

            eventually(() -> assertThat(heard).containsExactly("a", "b", "c"));
            assertThat(cache.list()).hasSize(3);
            assertThat(watch.failure()).isEmpty();
        }
    }

    @Test
    void aBlockedListenerHoldsUpNeitherItsCacheNorAnother() {
        CompletableFuture<String> heard = new CompletableFuture<>();
        CompletableFuture<String> heardOfByTheOther = new CompletableFuture<>();
        try (Cache<Unstructured> cache = maps.cache()) {
            cache.subscribe(event -> heardOfByTheOther.complete(heard.join()));
            cache.subscribe(event -> {
                if (event.object().name().equals("b")) {
                    heard.complete("b");
                }
            });
            create("a");
            create("b");

            assertThat(heardOfByTheOther).succeedsWithin(PATIENCE).isEqualTo("b");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingEndsAListenersOwnWait(boolean wholeClient) {
        CompletableFuture<RuntimeException> ended = new CompletableFuture<>();
        try (MicrovmClient client =
                MicrovmClient.builder().kubeconfigText(fake.kubeconfig()).build()) {
            Watch watch = client.resources(ResourceTypes.CONFIG_MAP).watch(event -> {
                try {
                    client.resources(ResourceTypes.SECRET).await("never", Conditions.exists(), Duration.ofHours(1));
                } catch (RuntimeException e) {
                    ended.complete(e);
                }
            });
            create("a");
            eventually(() -> assertThat(fake.apiServer().requests())
                    .anyMatch(request ->
                            request.verb().equals("watch") && request.kind().equals("Secret")));

            Runnable close = wholeClient ? client::close : watch::close;
            close.run();

            assertThat(ended.join()).hasMessageContaining(wholeClient ? "closed" : "Interrupted");
        }
    }
}
