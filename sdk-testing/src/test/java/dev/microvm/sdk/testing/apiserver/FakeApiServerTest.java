package dev.microvm.sdk.testing.apiserver;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.apiserver.Rest.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.Leaks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FakeApiServerTest {
    private static final String MAPS = "/api/v1/namespaces/default/configmaps";

    @AutoClose
    private final FakeApiServer server = FakeApiServer.start();

    private final Rest rest = new Rest(server.kubeconfig());

    @Test
    void overTlsItAsksForItsToken(@TempDir Path folder) throws IOException {
        try (FakeApiServer secure = FakeApiServer.builder().tls().token("right").start()) {
            secure.writeKubeconfig(folder.resolve("config"));
            String kubeconfig = Files.readString(folder.resolve("config"));

            assertThat(secure.url().getScheme()).isEqualTo("https");
            assertThat(new Rest(kubeconfig).get(MAPS).code()).isEqualTo(200);
            assertThat(new Rest(kubeconfig.replace("right", "wrong")).get(MAPS).code())
                    .isEqualTo(401);
            Rest anonymous = new Rest(kubeconfig.replace("token: right", "{}"));
            assertThat(anonymous.get(MAPS).message()).contains("\"system:anonymous\" cannot list");
            assertThat(anonymous.get("/version").code()).isEqualTo(200);
        }
    }

    @Test
    void itLogsObservedRequestsWithoutTheirBodiesInToString() {
        rest.post(MAPS + "?dryRun=All", named("a").withAt("hush", "data", "k"));
        new Rest(server.unobservedKubeconfig()).get(MAPS);

        assertThat(server.requests()).singleElement().satisfies(request -> {
            assertThat(List.of(request.verb(), request.kind(), request.namespace(), request.status()))
                    .containsExactly("create", "ConfigMap", "default", 201);
            assertThat(request.parameter("dryRun")).contains("All");
            assertThat(request.body()).contains("hush");
            assertThat(request.toString()).doesNotContain("hush");
        });
    }

    @ParameterizedTest
    @CsvSource({"PT90S, 90s", "PT5M10S, 5m10s", "PT100M, 100m", "PT5H5M, 5h5m", "P3DT1H, 3d1h", "P800D, 2y70d"})
    void timestampsAndAgesFollowItsClock(Duration passed, String age) {
        server.clock().set(Instant.parse("2030-01-02T03:04:05Z"));
        Tree created = rest.post(MAPS, named("a")).body();
        server.clock().advance(passed);

        Tree table = rest.send("GET", MAPS, Map.of("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io"), null)
                .body();

        assertThat(created.string("metadata", "creationTimestamp")).isEqualTo("2030-01-02T03:04:05Z");
        assertThat(table.trees("rows").get(0).list("cells")).endsWith(age);
    }

    @Test
    void itsTokenAndAuthorityLetAClientIn() {
        try (FakeApiServer secure = FakeApiServer.builder().tls().start();
                MicrovmClient client = MicrovmClient.builder()
                        .server(secure.url())
                        .token(secure.token().orElseThrow())
                        .caCertificate(secure.caCertificate().orElseThrow())
                        .build()) {
            assertThat(client.resources(ResourceTypes.NAMESPACE).find("default"))
                    .isPresent();
        }
        assertThat(server.token()).isEmpty();
        assertThat(server.caCertificate()).isEmpty();
    }

    @Test
    void aResetReturnsItsClockToTheGivenSource() {
        try (FakeApiServer own = FakeApiServer.builder()
                .clock(InstantSource.fixed(Instant.EPOCH))
                .start()) {
            own.clock().advance(Duration.ofSeconds(5));
            assertThat(own.clock().instant()).isEqualTo(Instant.ofEpochSecond(5));

            own.reset();

            assertThat(own.clock().instant()).isEqualTo(Instant.EPOCH);
        }
    }

    @Test
    void aRealServerNeedsItsPrograms(@TempDir Path empty) {
        assertThatIllegalStateException()
                .isThrownBy(RealApiServer.builder().assets(empty)::start)
                .withMessageContaining(empty + " does not hold");
    }

    @Test
    void aResetRestoresTheInitialState() {
        try (FakeApiServer withCrd = FakeApiServer.builder()
                .addCrds(List.of(Unstructured.fromTree(Rest.GADGETS)))
                .start()) {
            Rest client = new Rest(withCrd.kubeconfig());
            client.post(MAPS, named("a"));
            client.delete(Rest.CRDS + "/gadgets.test.example");
            withCrd.faults().add(Fault.status(500).always());
            withCrd.addAdmissionRule(AdmissionRule.validating("no", "ConfigMap", request -> request.deny("no")));

            withCrd.reset();

            assertThat(withCrd.requests()).isEmpty();
            assertThat(client.post(MAPS, named("a")).code()).isEqualTo(201);
            assertThat(client.post(Rest.gadgetsIn("default"), Rest.gadget("a", "{}"))
                            .code())
                    .isEqualTo(201);
        }
    }

    @Test
    void anInvalidCrdIsRefusedByTheBuilder() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FakeApiServer.builder()
                        .addCrds(List.of(Unstructured.fromTree(Rest.GADGETS.withAt("Wide", "spec", "scope")))))
                .withMessageContaining("spec.scope: Unsupported value");
    }

    @Test
    void whatItCannotDoIsAClearError() {
        Tree schema = Yaml.readTree("{type: object, x-kubernetes-validations: [{rule: \"isSemver('1.0.0')\"}]}");
        Tree version =
                Tree.of("name", "v1", "served", true, "storage", true, "schema", Tree.of("openAPIV3Schema", schema));
        rest.post(Rest.CRDS, Rest.GADGETS.withAt(List.of(version), "spec", "versions"));

        assertThat(List.of(
                        rest.get("/api/v1/namespaces/default/pods/a/log"),
                        rest.post(Rest.gadgetsIn("default"), Rest.gadget("a", "{}"))))
                .allSatisfy(answer -> {
                    assertThat(answer.code()).isEqualTo(405);
                    assertThat(answer.body().string("reason")).isEqualTo("NotImplemented");
                    assertThat(answer.message()).startsWith("the fake API server does not implement");
                });
    }

    @Test
    void itReadsTheProtobufThatKubectlSends() {
        byte[] body = "k8s\0\n\17\n\2v1\22\11ConfigMap\22\15\n\3\n\1a\22\6\n\1k\22\1v".getBytes(UTF_8);

        Tree created = rest.send("POST", MAPS, "application/vnd.kubernetes.protobuf", body)
                .body();

        assertThat(created.string("metadata", "name")).isEqualTo("a");
        assertThat(created.tree("data")).isEqualTo(Tree.of("k", "v"));
    }

    static Stream<Arguments> badBodies() {
        return Stream.of(
                arguments("application/json", "{\"metadata\":", 400),
                arguments("application/json", "[".repeat(100_000), 400),
                arguments("application/json", "{\"data\":{\"k\":\"" + "x".repeat(4 << 20) + "\"}}", 413),
                arguments("application/yaml", "a: [b", 400),
                arguments("application/vnd.kubernetes.protobuf", "k8s\0\n\177", 400),
                arguments("text/plain", "{}", 415));
    }

    @ParameterizedTest(name = "{0} gets {2}")
    @MethodSource("badBodies")
    void aBadBodyIsRefusedAndHarmsNothing(String type, String body, int status) {
        assertThat(rest.send("POST", MAPS, type, body.getBytes(UTF_8)).code()).isEqualTo(status);
        assertThat(rest.post(MAPS, named("a")).code()).isEqualTo(201);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nonsense\r\n\r\n", "GET /api/%zz HTTP/1.1\r\nConnection: close\r\n\r\n"})
    void whatIsNotHttpIsRefused(String text) throws IOException {
        try (Socket socket = new Socket(server.url().getHost(), server.url().getPort())) {
            socket.getOutputStream().write(text.getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 400");
        }
    }

    @Test
    void anObjectTooDeepToListIsNotStored() {
        String roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
        String body = "{\"metadata\":{\"name\":\"a\"},\"rules\":" + "[".repeat(999) + "]".repeat(999) + "}";

        assertThat(rest.post(roles, body.getBytes(UTF_8)).code()).isEqualTo(400);
        assertThat(rest.get(roles).code()).isEqualTo(200);
    }

    @Test
    void concurrentPatchesAreAllKept() {
        rest.post(MAPS, named("a"));

        IntStream.range(0, 8)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 20)
                                .forEach(i -> rest.merge(MAPS + "/a", "data: {k" + writer + "-" + i + ": v}")),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(rest.get(MAPS + "/a").body().tree("data")).hasSize(160);
    }

    @Test
    void aThousandServersLeaveNothingBehind() throws IOException {
        FakeApiServer.Builder builder = FakeApiServer.builder().release(ProviderRelease.V0_10_1);
        List<WeakReference<Faults>> states = new ArrayList<>();
        Set<Thread> threads = new HashSet<>();
        long files = Leaks.openFiles();
        for (int i = 0; i < 1000; i++) {
            FakeApiServer started = builder.start();
            try (Socket socket =
                    new Socket(started.url().getHost(), started.url().getPort())) {
                socket.getOutputStream().write(("GET " + MAPS + "?watch=1 HTTP/1.1\r\n\r\n").getBytes(UTF_8));
                assertThat(socket.getInputStream().read()).isEqualTo('H');
                started.close();
                assertThat(socket.getInputStream().readAllBytes()).isNotEmpty();
            }
            states.add(new WeakReference<>(started.faults()));
        }

        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("fake-api-server-\\d.*"))
                .forEach(threads::add);
        assertThat(threads).hasSizeBetween(1, 4).allMatch(Thread::isDaemon);
        eventually(() -> {
            System.gc();
            assertThat(states).filteredOn(state -> state.get() != null).hasSizeLessThanOrEqualTo(4);
            assertThat(Leaks.openFiles()).isLessThanOrEqualTo(files);
        });
    }

    @Test
    void closingFreesThePort() {
        server.close();
        server.close();

        try (FakeApiServer next =
                FakeApiServer.builder().port(server.url().getPort()).start()) {
            assertThat(next.url()).isEqualTo(server.url());
            assertThatThrownBy(() ->
                            FakeApiServer.builder().port(next.url().getPort()).start())
                    .isInstanceOf(UncheckedIOException.class);
        }
    }
}
