package dev.microvm.sdk.client;

import static dev.microvm.sdk.client.ScriptedServer.CONFIG_MAP;
import static dev.microvm.sdk.client.ScriptedServer.DROP;
import static dev.microvm.sdk.client.ScriptedServer.reply;
import static dev.microvm.sdk.client.ScriptedServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests responses that the client must not take at face value, or must not quote in full. */
class MisleadingAnswersTest {
    private static final Unstructured A = Unstructured.of(ResourceTypes.CONFIG_MAP, "a");
    private static final DeleteOptions BY_UID = DeleteOptions.builder().uid("u").build();
    private static final ScriptedServer.Reply ABSENT = reply(404, "{\"kind\":\"Status\",\"details\":{\"name\":\"a\"}}");

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @AutoClose
    private final MicrovmClient client = MicrovmClient.builder()
            .server(server.url())
            .maxAttempts(2)
            .callListener(calls::add)
            .warningListener(warnings::add)
            .build();

    private final Resources<Unstructured> maps = client.resources(ResourceTypes.CONFIG_MAP);

    @ParameterizedTest
    @ValueSource(ints = {400, 401, 403, 404, 409, 422})
    void aRefusalAfterALostReplyLeavesTheOutcomeUnknown(int code) {
        server.then(DROP, status(code, "", "refused"));

        assertThatThrownBy(() -> maps.apply(A))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("refused");
    }

    @Test
    void deleteByUidSucceedsWhenItsFirstReplyIsLost() {
        server.then(DROP, ABSENT, DROP, status(409, "Conflict", "Precondition failed"), ABSENT);

        assertThat(maps.delete("a", BY_UID)).isTrue();
        assertThat(maps.delete("a", BY_UID)).isTrue();
        assertThat(maps.delete("a", BY_UID)).isFalse();
    }

    static Stream<ScriptedServer.Reply> gateways() {
        return Stream.of(
                reply(404, "<html>Not Found</html>", "Content-Type: text/html"),
                reply(404, "404 page not found", "Content-Type: text/plain"),
                reply(404, ""),
                reply(302, "", "Location: /login"),
                reply(308, "", "Location: /elsewhere"),
                reply(200, "<html>Sign in</html>", "Content-Type: text/html; charset=utf-8"));
    }

    @ParameterizedTest
    @MethodSource("gateways")
    void responseFromAGatewayCountsAsAnOutage(ScriptedServer.Reply gateway) {
        server.then(reply(200, CONFIG_MAP, "Audit-Id: 1"));
        maps.get("a");
        server.otherwise(request -> gateway);

        assertThatThrownBy(client.clusters()::list)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("gateway");

        server.then(gateway, gateway, gateway);
        server.otherwise(
                request -> reply(200, "{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":[" + CONFIG_MAP + "]}"));
        assertThat(maps.await("a", Conditions.exists(), Duration.ofMinutes(1)).name())
                .isEqualTo("a");
    }

    @Test
    void theApiServersOwn404MeansThatTheKindIsMissing() {
        server.otherwise(request -> reply(404, "404 page not found", "Audit-Id: 1"));

        assertThatThrownBy(client.clusters()::list).hasMessageStartingWith("Cluster API is not installed");
        assertThat(calls).isNotEmpty().allMatch(Call::succeeded);
    }

    @Test
    void expectedNotFoundIsNotReportedAsAFailure() {
        server.otherwise(request -> ABSENT);

        assertThat(maps.find("a")).isEmpty();
        assertThat(maps.delete("a")).isFalse();
        assertThatThrownBy(() -> maps.get("a")).isInstanceOf(NotFoundException.class);

        assertThat(calls).extracting(Call::succeeded).containsExactly(true, true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | failed to create typed patch object (/k; /v1, Kind=Secret): .data.a: expected string, got &{Value:hunter2} | .data.a: expected string
            500 | failed to convert new object (/k; /v1, Kind=Secret): illegal base64 data at input byte 7 in hunter2 | illegal base64 data at input byte 7
            400 | admission webhook "policy.example" denied the request: hunter2 is too weak | "policy.example" denied the request
            403 | the value [hunter2] is not allowed | may quote the Secret
            422 | Invalid value: hunter2 | may quote the Secret
            """)
    void noEchoOfASecretReachesAMessage(int code, String echo, String shown) {
        Tree cause = Tree.of("field", "data[a]", "reason", "FieldValueInvalid", "message", echo);
        server.then(reply(
                code,
                Json.toText(Tree.of("kind", "Status", "message", echo, "details", Tree.of("causes", List.of(cause)))),
                "Warning: 299 - \"hunter2 is weak\""));

        MicrovmException refusal = catchThrowableOfType(
                MicrovmException.class,
                () -> client.resources(ResourceTypes.SECRET).apply(Unstructured.of(ResourceTypes.SECRET, "k")));

        assertThat(refusal).hasMessageContaining(shown).isNotInstanceOf(OutcomeUnknownException.class);
        assertThat(Throwables.getStackTrace(refusal)
                        + warnings
                        + (refusal instanceof InvalidException e ? e.violations() : ""))
                .doesNotContain("hunter2");
        assertThat(server.received).hasSize(1);
    }

    @Test
    void halvesOfASelectorAreNotJoined() {
        for (Resources<Unstructured> halves : List.of(
                maps.withLabelSelector("k in (x").withLabelSelector("v)"),
                maps.withLabel("tenant", "a").withLabelSelector("k in (x"),
                maps.withFieldSelector("metadata.name!=a\\").withFieldSelector("metadata.name=b"))) {
            assertThat(catchThrowableOfType(MicrovmException.class, halves::list)
                            .reason())
                    .isEqualTo(Reason.BAD_REQUEST);
        }
        assertThat(server.received).isEmpty();
    }
}
