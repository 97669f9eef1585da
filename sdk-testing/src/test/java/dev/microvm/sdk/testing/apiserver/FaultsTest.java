package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.apiserver.Rest.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private static final String MAPS = "/api/v1/namespaces/default/configmaps";

    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder().history(20).start();

    private final Faults faults = server.faults();
    private final Rest rest = new Rest(server.kubeconfig());

    @Test
    void aFaultHitsOnlyItsVerbAndKindSoManyTimes() {
        faults.add(Fault.status(500).onVerb("create").onKind("ConfigMap").times(2));

        assertThat(rest.get(MAPS).code()).isEqualTo(200);
        assertThat(rest.post(MAPS.replace("configmaps", "secrets"), named("a")).code())
                .isEqualTo(201);
        assertThat(new Rest(server.unobservedKubeconfig())
                        .post(MAPS, named("b"))
                        .code())
                .isEqualTo(201);
        assertThat(Stream.generate(() -> rest.post(MAPS, named("a")).code()).limit(3))
                .containsExactly(500, 500, 201);
        assertThat(faults.spent()).isTrue();
    }

    @Test
    void tooManyRequestsSetsRetryAfter() {
        faults.add(Fault.tooManyRequests(Duration.ofMillis(1500)));

        Rest.Answer answer = rest.get(MAPS);

        assertThat(answer.code()).isEqualTo(429);
        assertThat(answer.headers().get("retry-after")).containsExactly("2");
    }

    @Test
    void aCutComesBeforeOrAfterTheWrite() {
        faults.add(Fault.cutBeforeServing());
        faults.add(Fault.cutAfterServing());

        assertThatThrownBy(() -> rest.post(MAPS, named("lost"))).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> rest.post(MAPS, named("stored"))).isInstanceOf(UncheckedIOException.class);

        assertThat(rest.get(MAPS).names()).containsExactly("stored");
        assertThat(server.requests()).extracting(RecordedRequest::status).containsExactly(0, 0, 200);
    }

    @Test
    void aDelayHoldsUpNobodyElse() {
        faults.add(Fault.delay(Duration.ofHours(1)));
        CompletableFuture<Rest.Answer> delayed =
                CompletableFuture.supplyAsync(() -> rest.post(MAPS, named("late")), task -> new Thread(task).start());
        eventually(() -> assertThat(faults.spent()).isTrue());
        faults.add(Fault.delay(Duration.ofMillis(1)));

        assertThat(rest.post(MAPS, named("soon")).code()).isEqualTo(201);
        assertThat(rest.get(MAPS).names()).containsExactly("soon");
        assertThat(delayed).isNotDone();
    }

    @Test
    void aWatchStartsWithWhatExistsAndMarksWhereThatEnds() throws IOException {
        rest.post(MAPS, named("a"));

        try (Rest.Events events =
                rest.watch(MAPS, "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true")) {
            assertThat(events.nextSummary()).isEqualTo("ADDED a");
            assertThat(events.next().string("object", "metadata", "annotations", "k8s.io/initial-events-end"))
                    .isEqualTo("true");

            String elsewhere = rest.post("/api/v1/namespaces", named("other")).version();
            faults.sendBookmarks();
            Tree bookmark = events.next();
            assertThat(bookmark.string("type")).isEqualTo("BOOKMARK");
            assertThat(bookmark.tree("object", "metadata")).isEqualTo(Tree.of("resourceVersion", elsewhere));
        }
    }

    @Test
    void aDroppedWatchEndsAndASilencedOneSaysNothing() throws IOException {
        try (Rest.Events events = rest.watch(MAPS, "")) {
            faults.silenceWatches();
            rest.post(MAPS, named("unseen"));
            faults.dropWatches();

            assertThat(events.next()).isNull();
        }
    }

    @Test
    void expiredHistoryEndsWatchesAndPagedLists() throws IOException {
        List.of("a", "b").forEach(name -> rest.post(MAPS, named(name)));
        Rest.Answer page = rest.get(MAPS + "?limit=1");
        try (Rest.Events events = rest.watch(MAPS, "resourceVersion=" + page.version())) {
            faults.expireHistory();

            assertThat(events.next().integer("object", "code")).hasValue(410);
            assertThat(events.next()).isNull();
        }
        Rest.Answer expired = rest.get(MAPS + "?continue=" + page.body().string("metadata", "continue"));
        assertThat(expired.code()).isEqualTo(410);
        assertThat(rest.get(MAPS + "?continue=" + expired.body().string("metadata", "continue"))
                        .names())
                .containsExactly("b");
    }

    @Test
    void historyIsBounded() throws IOException {
        String start = rest.post(MAPS, named("a")).version();
        IntStream.rangeClosed(0, 20).forEach(i -> rest.post(MAPS, named("n" + i)));

        try (Rest.Events events = rest.watch(MAPS, "resourceVersion=" + start)) {
            assertThat(events.next().string("object", "reason")).isEqualTo("Expired");
        }
    }

    @Test
    void aWatcherThatDoesNotReadIsDroppedAndBlocksNoWriter() throws IOException {
        rest.post(MAPS, named("a").withAt("x".repeat(500_000), "data", "bulk"));

        try (Socket stalled = new Socket(server.url().getHost(), server.url().getPort())) {
            stalled.getOutputStream().write(("GET " + MAPS + "?watch=1 HTTP/1.1\r\n\r\n").getBytes(UTF_8));
            eventually(() -> assertThat(faults.openWatches()).isOne());

            for (int write = 0; faults.openWatches() > 0; write++) {
                assertThat(write)
                        .as("writes that the stalled watch has outlasted")
                        .isLessThan(1000);
                assertThat(rest.merge(MAPS + "/a", "data: {k: v" + write + "}").code())
                        .isEqualTo(200);
            }
        }
    }
}
