package dev.microvm.sdk.client;

import static dev.microvm.sdk.client.ScriptedServer.DROP;
import static dev.microvm.sdk.client.ScriptedServer.OK;
import static dev.microvm.sdk.client.ScriptedServer.SILENCE;
import static dev.microvm.sdk.client.ScriptedServer.raw;
import static dev.microvm.sdk.client.ScriptedServer.reply;
import static dev.microvm.sdk.client.ScriptedServer.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import io.kubernetes.client.openapi.ApiClient;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RetryTest {
    private static final Unstructured A = Unstructured.of(ResourceTypes.CONFIG_MAP, "a");

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final List<Call> calls = new CopyOnWriteArrayList<>();

    @AutoClose
    private final MicrovmClient client = builder().build();

    private final Resources<Unstructured> maps = client.resources(ResourceTypes.CONFIG_MAP);

    private MicrovmClient.Builder builder() {
        return MicrovmClient.builder()
                .server(server.url())
                .token("s3cret")
                .maxAttempts(3)
                .callListener(calls::add);
    }

    @Test
    void readIsRepeatedAndTheListenerSeesEachAttempt() {
        server.then(status(500, "InternalError", "etcd is away"), reply(502, "<html>Bad Gateway</html>"));

        assertThat(maps.get("a").name()).isEqualTo("a");
        assertThat(calls)
                .extracting(Call::verb, Call::kind, Call::target, Call::attempt, Call::succeeded)
                .containsExactly(
                        tuple("get", "ConfigMap", "default/a", 1, false),
                        tuple("get", "ConfigMap", "default/a", 2, false),
                        tuple("get", "ConfigMap", "default/a", 3, true));
        assertThat(calls.toString()).doesNotContain("s3cret");
    }

    @Test
    void retriesAreBounded() {
        server.otherwise(request -> status(503, "ServiceUnavailable", "shutting down"));

        assertThatThrownBy(() -> maps.get("a"))
                .isInstanceOf(UnavailableException.class)
                .hasMessage("Cannot get ConfigMap default/a: shutting down");
        assertThat(server.received).hasSize(3);
    }

    @Test
    void rejectedWriteIsRetriedNoSoonerThanRetryAfter() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        server.otherwise(request -> {
            arrivals.add(System.nanoTime());
            return arrivals.size() == 1 ? status(429, "TooManyRequests", "slow down", "Retry-After: 1") : OK;
        });

        maps.create(A);

        assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0))).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void retryAfterLongerThanTheRequestTimeoutEndsTheRetries() {
        server.then(status(429, "TooManyRequests", "slow down", "Retry-After: 3600"));

        assertThatThrownBy(() -> maps.get("a")).isInstanceOf(UnavailableException.class);
        assertThat(server.received).hasSize(1);
    }

    static Stream<Arguments> unansweredWrites() {
        Map<String, Consumer<Resources<Unstructured>>> writes = new TreeMap<>(Map.of(
                "create", maps -> maps.create(A),
                "update", maps -> maps.update(A),
                "patch", maps -> maps.patch("a", Patch.merge(Map.of())),
                "delete", maps -> maps.delete("a")));
        Map<String, ScriptedServer.Reply> replies = new TreeMap<>(Map.of(
                "a dropped connection", DROP,
                "a storage timeout", status(504, "Timeout", "request did not complete", "Retry-After: 0"),
                "a proxy's 503", reply(503, "upstream reset", "Retry-After: 0"),
                "half a reply", raw("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{\"kind\""),
                "a page of HTML", reply(200, "<html>")));
        return writes.entrySet().stream()
                .flatMap(write -> replies.entrySet().stream()
                        .map(reply -> arguments(
                                named(write.getKey(), write.getValue()), named(reply.getKey(), reply.getValue()))));
    }

    @ParameterizedTest(name = "{0} meets {1}")
    @MethodSource("unansweredWrites")
    void unansweredWriteIsSentOnceAndReportsAnUnknownOutcome(
            Consumer<Resources<Unstructured>> write, ScriptedServer.Reply reply) {
        server.then(reply);

        assertThatThrownBy(() -> write.accept(maps))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("may or may not have happened");
        assertThat(server.received).hasSize(1);
    }

    @Test
    void writeIsNotRepeatedWhenAReusedConnectionDrops() {
        server.then(socket -> {
            raw("HTTP/1.1 200 OK\r\nContent-Length: " + ScriptedServer.CONFIG_MAP.length() + "\r\n\r\n"
                            + ScriptedServer.CONFIG_MAP)
                    .send(socket);
            assertThat(socket.getInputStream().read()).isEqualTo('P');
        });
        maps.get("a");

        assertThatThrownBy(() -> maps.create(A)).isInstanceOf(OutcomeUnknownException.class);
        assertThat(server.received).hasSize(1);
    }

    @Test
    void applyAndDeleteByUidAreRepeated() {
        server.then(DROP, OK, DROP, OK);

        assertThat(maps.apply(A).name()).isEqualTo("a");
        assertThat(maps.delete("a", DeleteOptions.builder().uid("1").build())).isTrue();
        assertThat(server.received).hasSize(4);
    }

    @Test
    void applyWithAnUnansweredAttemptReportsAnUnknownOutcome() {
        server.then(DROP);
        server.otherwise(request -> status(429, "TooManyRequests", "slow down"));

        assertThatThrownBy(() -> maps.apply(A)).isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void writeThatWasNeverSentFailsAsUnavailable() {
        ApiClient api = new ApiClient().setBasePath(server.url().toString());
        api.setHttpClient(api.getHttpClient()
                .newBuilder()
                .addInterceptor(chain -> {
                    throw new ConnectException("Connection refused");
                })
                .build());
        try (MicrovmClient cutOff = MicrovmClient.builder()
                .apiClient(api)
                .maxAttempts(2)
                .callListener(calls::add)
                .build()) {
            assertThatThrownBy(() -> cutOff.resources(ResourceTypes.CONFIG_MAP).create(A))
                    .isInstanceOf(UnavailableException.class);
        }
        assertThat(calls).hasSize(2);
    }

    @Test
    void requestToASilentServerTimesOut() {
        server.otherwise(request -> SILENCE);
        try (MicrovmClient impatient =
                builder().requestTimeout(Duration.ofMillis(50)).maxAttempts(1).build()) {
            assertThatThrownBy(
                            () -> impatient.resources(ResourceTypes.CONFIG_MAP).get("a"))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("no answer from " + server.url() + " within 50ms");
        }
    }

    static Stream<Arguments> badReplies() {
        ScriptedServer.Reply endless = socket -> {
            raw("HTTP/1.1 200 OK\r\n\r\n").send(socket);
            byte[] spaces = " ".repeat(1 << 16).getBytes(UTF_8);
            while (true) {
                socket.getOutputStream().write(spaces);
            }
        };
        return Stream.of(
                arguments(reply(200, "<html>password=hunter2"), "the reply is not JSON at line 1"),
                arguments(reply(200, ""), "the reply is not JSON"),
                arguments(reply(200, "[]"), "the reply is not a JSON object"),
                arguments(reply(200, "{}"), "the reply is not a ConfigMap"),
                arguments(reply(200, "[".repeat(100_000)), "nested too deeply"),
                arguments(raw("HTTP/1.1 200 OK\r\nContent-Length: 9999999999\r\n\r\n"), "larger than 128 MiB"),
                arguments(endless, "larger than 128 MiB"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badReplies")
    void badReplyIsExplainedAndDoesNotAffectOtherCalls(ScriptedServer.Reply reply, String explanation) {
        server.then(reply);

        assertThatThrownBy(() -> maps.get("a"))
                .isInstanceOf(MicrovmException.class)
                .hasMessageContaining(explanation)
                .hasMessageNotContaining("hunter2");
        assertThat(maps.get("a").name()).isEqualTo("a");
    }

    @Test
    void failingListenerChangesNothing() {
        try (MicrovmClient noisy = builder()
                .callListener(call -> {
                    throw new IllegalStateException("metrics are down");
                })
                .build()) {
            assertThat(noisy.resources(ResourceTypes.CONFIG_MAP).get("a").name())
                    .isEqualTo("a");
        }
    }

    @Test
    void closingEndsACallAndRefusesLaterOnes() throws Exception {
        server.then(SILENCE);
        CompletableFuture<Unstructured> call =
                CompletableFuture.supplyAsync(() -> maps.get("a"), task -> new Thread(task).start());
        server.awaitRequests(1);

        client.close();

        assertThatThrownBy(call::join).hasCauseInstanceOf(IllegalStateException.class);
        assertThatIllegalStateException().isThrownBy(maps::list).withMessage("The client is closed");
    }

    @Test
    void namesStayInsideTheirPathSegment() {
        maps.inNamespace("a b").get("x?y#z");

        assertThat(server.received.get(0).line()).startsWith("GET /api/v1/namespaces/a%20b/configmaps/x%3Fy%23z ");
        for (String name : List.of("", ".", "..", "a/b", "%2e")) {
            assertThatIllegalArgumentException().isThrownBy(() -> maps.delete(name));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> maps.withLabel("tier", "edge,other=x"));
    }
}
