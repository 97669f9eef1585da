package dev.microvm.sdk.client;

import static dev.microvm.sdk.client.ScriptedServer.SILENCE;
import static dev.microvm.sdk.client.ScriptedServer.raw;
import static dev.microvm.sdk.client.ScriptedServer.reply;
import static dev.microvm.sdk.client.ScriptedServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drives the watch loop through exact sequences that a fake server would not produce on demand. */
class WatchRecoveryTest {
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final String STREAM = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    @AutoClose
    private final MicrovmClient client =
            MicrovmClient.builder().server(server.url()).build();

    private final Resources<Unstructured> maps = client.resources(ResourceTypes.CONFIG_MAP);
    private final List<String> events = new CopyOnWriteArrayList<>();

    @BeforeEach
    void holdFurtherWatchesOpen() {
        server.otherwise(request -> SILENCE);
    }

    @Test
    void resumesFromTheLastEventOrBookmark() throws Exception {
        server.then(
                list(5, object("a", "1", 3)),
                raw(STREAM + event("MODIFIED", object("a", "1", 6)) + "{\"type\":\"ADD"),
                raw(STREAM + event("BOOKMARK", object("", "", 9))));

        follow(4);

        assertThat(events).containsExactly("added ConfigMap default/a", "modified ConfigMap default/a");
        assertThat(server.received.stream()
                        .skip(1)
                        .map(request -> request.line().replaceAll(".*resourceVersion=(\\d+).*", "$1")))
                .containsExactly("5", "6", "9");
    }

    static Stream<String> lostPositions() {
        Tree tooLarge = Tree.of("causes", List.of(Tree.of("reason", "ResourceVersionTooLarge")));
        return Stream.of(
                event("ERROR", Tree.of("kind", "Status", "code", 410, "reason", "Expired")),
                event("ERROR", Tree.of("kind", "Status", "code", 504, "details", tooLarge)),
                event("ADDED", Tree.EMPTY),
                "not JSON\n",
                "x".repeat(17 << 20));
    }

    @ParameterizedTest(name = "case {index}")
    @MethodSource("lostPositions")
    void listsAgainAndReportsWhatItMissed(String stream) throws Exception {
        server.then(
                list(5, object("gone", "1", 1), object("kept", "2", 2), object("reborn", "3", 3)),
                raw(STREAM + stream),
                list(20, object("kept", "2", 2), object("reborn", "4", 19)));

        follow(4);

        assertThat(events.subList(3, events.size()))
                .containsExactly(
                        "deleted ConfigMap default/gone",
                        "deleted ConfigMap default/reborn",
                        "added ConfigMap default/reborn");
    }

    @Test
    void expiredPageFallsBackToOneWholeList() {
        Tree firstPage = Tree.of(
                "metadata",
                Tree.of("resourceVersion", "5", "continue", "next"),
                "items",
                List.of(object("old", "1", 1)));
        server.then(
                reply(200, Json.toText(firstPage)), status(410, "Expired", "too old"), list(9, object("new", "2", 8)));

        assertThat(maps.list()).extracting(Unstructured::name).containsExactly("new");
        assertThat(server.received.get(2).line()).doesNotContain("limit");
    }

    @Test
    void waitIgnoresAWatchThatIsOlderThanItsOwnList() {
        Tree stale = object("a", "1", 3).with("data", Tree.of("state", "done"));
        Tree fresh = object("a", "1", 12).with("data", Tree.of("state", "done"));
        server.then(
                list(10, object("a", "1", 10)),
                list(4, stale),
                raw(STREAM + event("MODIFIED", object("a", "1", 10)) + event("MODIFIED", fresh)));

        Unstructured done = maps.await(
                "a", WaitCondition.of("be done", map -> map.get("data").isPresent()), LONG);

        assertThat(done.metadata().resourceVersion()).contains("12");
    }

    @Test
    void waitReportsAMissingWatchPermission() {
        server.otherwise(
                request -> request.line().contains("watch=true") ? status(403, "Forbidden", "cannot watch") : list(1));

        assertThatThrownBy(() -> maps.await("a", Conditions.exists(), LONG))
                .isInstanceOf(ForbiddenException.class)
                .hasMessageContaining("cannot watch");
    }

    @Test
    void timeoutDuringAnOutageReportsTheOutage() {
        server.otherwise(request -> status(503, "ServiceUnavailable", "etcd is away"));

        assertThatThrownBy(() -> maps.await("a", Conditions.exists(), Duration.ZERO))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageContaining("etcd is away")
                .hasCauseInstanceOf(UnavailableException.class);
    }

    @Test
    void cacheThatCannotListFailsAtOnce() {
        server.then(status(403, "Forbidden", "cannot list"));

        assertThatThrownBy(maps::cache).isInstanceOf(ForbiddenException.class);
    }

    private void follow(int requests) throws InterruptedException {
        Watch watch = maps.watch(event -> events.add(event.toString()));
        server.awaitRequests(requests);
        watch.close();
    }

    private static Tree object(String name, String uid, int version) {
        return Tree.of(
                "metadata", Tree.of("name", name, "namespace", "default", "uid", uid, "resourceVersion", "" + version));
    }

    private static ScriptedServer.Reply list(int version, Tree... items) {
        return reply(
                200,
                Json.toText(Tree.of("metadata", Tree.of("resourceVersion", "" + version), "items", List.of(items))));
    }

    private static String event(String type, Tree object) {
        return Json.toText(Tree.of("type", type, "object", object)) + "\n";
    }
}
