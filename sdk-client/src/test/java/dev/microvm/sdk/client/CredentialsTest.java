package dev.microvm.sdk.client;

import static dev.microvm.sdk.client.ScriptedServer.OK;
import static dev.microvm.sdk.client.ScriptedServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.internal.connect.Connection;
import dev.microvm.sdk.client.internal.connect.Connections;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import io.kubernetes.client.openapi.ApiClient;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    private static final String EXEC_VERSION = "client.authentication.k8s.io/v1";

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    @TempDir
    private Path folder;

    @Test
    void tokenFileIsReadAgainWhenTheServerRefusesItsToken() throws IOException {
        Files.writeString(folder.resolve("token"), "first\n");
        try (MicrovmClient client = MicrovmClient.fromKubeconfig(kubeconfig(Tree.of("tokenFile", "token")))) {
            call(client);
            Files.writeString(folder.resolve("token"), "second\n");
            acceptOnly("second");
            call(client);
        }
        assertThat(tokens()).containsExactly("Bearer first", "Bearer first", "Bearer second");
    }

    @Test
    void refusedTokenThatCannotChangeIsSentOnce() throws IOException {
        acceptOnly("other");
        try (MicrovmClient client = MicrovmClient.fromKubeconfig(kubeconfig(Tree.of("token", "fixed")))) {
            assertThatThrownBy(() -> call(client))
                    .isInstanceOf(UnauthenticatedException.class)
                    .hasMessageNotContaining("fixed");
        }
        assertThat(server.received).hasSize(1);
    }

    @Test
    void readsFilesAsPowerShellWritesThem() throws IOException {
        Files.writeString(folder.resolve("token"), "\uFEFFwide\r\n", StandardCharsets.UTF_16LE);
        Path file = kubeconfig(Tree.of("tokenFile", "token"));
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"), StandardCharsets.UTF_16LE);
        try (MicrovmClient client = MicrovmClient.fromKubeconfig(file)) {
            call(client);
        }
        assertThat(tokens()).containsExactly("Bearer wide");
    }

    @Test
    void impersonationIsNeverDropped() throws IOException {
        try (MicrovmClient client = MicrovmClient.fromKubeconfig(
                kubeconfig(Tree.of("token", "t", "as", "ada", "as-groups", List.of("a", "b"))))) {
            call(client);
        }
        assertThat(server.received.get(0).header("Impersonate-User")).containsExactly("ada");
        assertThat(server.received.get(0).header("Impersonate-Group")).containsExactly("a", "b");
    }

    @Test
    void goesThroughTheKubeconfigsProxyAndLogsInToIt() throws IOException {
        try (ScriptedServer proxy = new ScriptedServer()) {
            proxy.then(ScriptedServer.reply(407, "", "Proxy-Authenticate: Basic"));
            Path file = kubeconfig(Tree.of("token", "t"));
            String login = "proxy-url: http://ada:pw@" + proxy.url().getAuthority();
            Files.writeString(file, Files.readString(file).replaceFirst("( +)server:", "$1" + login + "\n$0"));
            try (MicrovmClient client = MicrovmClient.fromKubeconfig(file)) {
                call(client);
            }
            assertThat(proxy.received.get(1).line()).startsWith("GET " + server.url() + "/api/v1/");
            assertThat(proxy.received.get(1).header("Proxy-Authorization")).containsExactly("Basic YWRhOnB3");
        }
        assertThat(server.received).isEmpty();
    }

    @Test
    void podRereadsItsTokenAndKnowsItsNamespace() throws IOException {
        Connection connection = connections(pod()).discover("");
        Files.writeString(folder.resolve("token"), "second");

        assertThat(connection.renewCredentials(connection.session())).isTrue();
        assertThat(connection
                        .session()
                        .requests()
                        .to("/version", Map.of())
                        .build()
                        .header("Authorization"))
                .isEqualTo("Bearer second");
        assertThat(connection.session().server()).isEqualTo("https://[::1]:6443");
        assertThat(connection.namespace()).isEqualTo("tenants");
    }

    @Test
    void podSettingsFillInWhatAKubeconfigOmits() throws IOException {
        Map<String, String> pod = pod();
        pod.put("POD_NAMESPACE", "from-variable");
        Path file = folder.resolve("config");
        pod.put("KUBECONFIG", file.toString());
        assertThat(connections(pod).discover("").session().server()).isEqualTo("https://[::1]:6443");

        for (String empty : List.of("", "apiVersion: v1\nkind: Config\nclusters: null\ncurrent-context: ''")) {
            Files.writeString(file, empty);
            assertThat(connections(pod).discover("").session().server()).isEqualTo("https://[::1]:6443");
        }

        kubeconfig(Tree.of("token", "t"));
        assertThat(connections(pod).discover("").namespace()).isEqualTo("lab");
        Files.writeString(file, Files.readString(file).replace("namespace: lab", ""));
        Connection connection = connections(pod).discover("");
        assertThat(connection.namespace()).isEqualTo("from-variable");
        assertThat(connection.session().server()).isEqualTo(server.url().toString());
    }

    @Test
    void tokenFileThatIsEmptyOrGoneForAMomentKeepsItsLastToken() throws IOException {
        Connection connection = connections(pod()).inCluster();
        Connection.Session first = connection.session();

        Files.writeString(folder.resolve("token"), "");
        assertThat(connection.renewCredentials(first)).isFalse();
        Files.delete(folder.resolve("token"));
        assertThat(connection.renewCredentials(first)).isFalse();
        assertThat(connection.session()).isSameAs(first);

        Files.writeString(folder.resolve("token"), "second");
        assertThat(connection.renewCredentials(first)).isTrue();
    }

    private Map<String, String> pod() throws IOException {
        Files.writeString(folder.resolve("token"), "first");
        Files.writeString(folder.resolve("namespace"), "tenants\n");
        Files.copy(Path.of("src/test/resources/ca.crt"), folder.resolve("ca.crt"));
        return new HashMap<>(Map.of("KUBERNETES_SERVICE_HOST", "::1", "KUBERNETES_SERVICE_PORT", "6443"));
    }

    private Connections connections(Map<String, String> environment) {
        return new Connections(environment, folder, folder, warning -> {});
    }

    @Test
    void givenApiClientSuppliesItsTokenAndIsNotModified() {
        ApiClient api = new ApiClient().setBasePath(server.url().toString());
        api.setApiKeyPrefix("Bearer");
        api.setApiKey("lent");
        Object http = api.getHttpClient();
        for (int i = 0; i < 2; i++) {
            try (MicrovmClient client = MicrovmClient.builder().apiClient(api).build()) {
                call(client);
            }
        }
        assertThat(tokens()).containsExactly("Bearer lent", "Bearer lent");
        assertThat(api.getHttpClient()).isSameAs(http);
    }

    @Test
    void firstFileToDefineANameWinsAndPathsAreRelativeToTheirFile() throws IOException {
        Path other = Files.createDirectory(folder.resolve("other"));
        Files.writeString(other.resolve("token"), "from-other");
        Path first = Files.writeString(other.resolve("config"), "users: [{name: u, user: {tokenFile: token}}]");
        Path empty = Files.createFile(folder.resolve("empty"));

        try (MicrovmClient client = MicrovmClient.builder()
                .kubeconfigs(List.of(empty, first, kubeconfig(Tree.of("token", "shadowed"))))
                .build()) {
            call(client);
            assertThat(client.namespace()).isEqualTo("lab");
        }
        assertThat(tokens()).containsExactly("Bearer from-other");
    }

    @Test
    void environmentListsSeveralFilesAndMissingOnesAreSkipped() throws IOException {
        Path choice = Files.writeString(
                folder.resolve("choice"),
                "current-context: d\ncontexts: [{name: d, context: {cluster: c, user: u, namespace: edge}}]");
        String listed = Stream.of(folder.resolve("missing"), choice, kubeconfig(Tree.of("token", "t")))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));

        Connection connection = connections(Map.of("KUBECONFIG", listed)).discover("");

        assertThat(connection.namespace()).isEqualTo("edge");
        assertThat(connection.session().server()).isEqualTo(server.url().toString());
    }

    @Test
    void noConfigurationIsAnErrorAndNeverADefaultAddress() {
        assertMisconfigured(() -> connections(Map.of()).discover(""), "Found no cluster");
        assertMisconfigured(
                () -> connections(Map.of("KUBECONFIG", folder.resolve("x").toString()))
                        .discover(""),
                "no such file");
        assertMisconfigured(() -> connections(Map.of()).inCluster(), "not a Pod");
        assertMisconfigured(() -> MicrovmClient.fromKubeconfig(folder.resolve("missing")), "does not exist");
        assertThatIllegalStateException().isThrownBy(MicrovmClient.builder()::build);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            current-context: x  | current-context: z                 | no context named "z"
            current-context: x  | kind: Config                       | no current-context
            user: u             | user: v                            | no user named "v"
            server:             | address:                           | gives no server
            http://127.0.0.1    | http://me:hunter2@127.0.0.1        | not of the form
            http://127.0.0.1    | http://cluster.invalid             | without TLS
            token: hunter2      | token: [hunter2                    | is malformed at line
            token: hunter2      | token: "hunter2\\nX-Other: 1"      | line break
            token: hunter2      | token: 123                         | put it in quotes
            token: hunter2      | tokenFile: missing                 | does not exist
            token: hunter2      | client-key-data: aHVudGVyMg==      | both a client certificate and its key
            token: hunter2      | client-key-data: hunter2!          | not Base64
            token: hunter2      | auth-provider: {name: oidc}        | use an exec plugin
            """)
    void unusableKubeconfigSaysWhyWithoutQuotingSecrets(String good, String bad, String why) throws IOException {
        Path file = kubeconfig(Tree.of("token", "hunter2"));
        Files.writeString(file, Files.readString(file).replace(good, bad));

        assertMisconfigured(() -> MicrovmClient.fromKubeconfig(file), why);
    }

    @Nested
    @DisabledOnOs(OS.WINDOWS)
    class Plugins {
        private static final String NUMBERED = """
                echo "$KUBERNETES_EXEC_INFO" >> "$RUNS"
                printf '{"apiVersion":"%s","kind":"ExecCredential","status":{"token":"t%s","expirationTimestamp":"%s"}}' \\
                  "$1" $(wc -l < "$RUNS") "$EXPIRY"
                """;

        @Test
        void tokenIsKeptUntilTheServerRefusesIt() throws Exception {
            try (MicrovmClient client = withPlugin(NUMBERED, "2999-01-01T00:00:00Z")) {
                call(client);
                call(client);
                acceptOnly("t2");
                ExecutorService threads = Executors.newFixedThreadPool(8);
                for (Future<?> done :
                        threads.invokeAll(Collections.nCopies(8, Executors.callable(() -> call(client))))) {
                    done.get();
                }
                threads.shutdown();
            }
            assertThat(tokens()).startsWith("Bearer t1", "Bearer t1").endsWith("Bearer t2");
            assertThat(Files.readAllLines(folder.resolve("runs")))
                    .hasSize(2)
                    .allMatch(info -> info.contains("\"interactive\":false"));
        }

        @Test
        void expiredTokenIsReplacedBeforeItIsSent() throws IOException {
            try (MicrovmClient client = withPlugin(NUMBERED, "2001-01-01T00:00:00+01:00")) {
                call(client);
                call(client);
            }
            assertThat(tokens()).containsExactly("Bearer t2", "Bearer t3");
        }

        @Test
        void pluginThatBeginsToFailStopsRequestsUntilItRecovers() throws IOException {
            Path broken = folder.resolve("runs.broken");
            try (MicrovmClient client =
                    withPlugin("test -e \"$RUNS.broken\" && exit 1\n" + NUMBERED, "2001-01-01T00:00:00Z")) {
                Files.createFile(broken);
                assertThatThrownBy(() -> call(client)).isInstanceOf(UnauthenticatedException.class);
                Files.delete(broken);
                call(client);
            }
            assertThat(tokens()).containsExactly("Bearer t2");
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
                echo log in first >&2; exit 3                                                   | exited with status 3: log in first
                echo hunter2                                                                    | printed something unreadable
                echo '{"status":{"token":"hunter2"}}'                                           | did not print an ExecCredential
                printf '{"apiVersion":"%s","kind":"ExecCredential","status":{}}' "$1"           | neither a token nor a certificate
                """)
        void failingPluginIsAnError(String script, String why) {
            assertThatThrownBy(() -> withPlugin(script, ""))
                    .isInstanceOf(UnauthenticatedException.class)
                    .hasMessageContaining(why)
                    .hasMessageNotContaining("hunter2");
        }

        @Test
        void pluginStderrIsForwardedWhileThePluginRuns() throws Exception {
            Path pipe = folder.resolve("runs.pipe");
            assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                    .isZero();
            withPlugin(NUMBERED, "2999-01-01T00:00:00Z").close();
            Files.writeString(
                    folder.resolve("plugin"),
                    "#!/bin/sh\nprintf 'Enter the code X7: ' >&2; read done <\"$RUNS.pipe\"\n" + NUMBERED);
            CompletableFuture<String> prompt = new CompletableFuture<>();

            CompletableFuture<MicrovmClient> login = CompletableFuture.supplyAsync(() -> MicrovmClient.builder()
                    .kubeconfig(folder.resolve("config"))
                    .warningListener(prompt::complete)
                    .build());

            assertThat(prompt.get()).endsWith("says: Enter the code X7: ");
            assertThat(login).isNotDone();
            Files.writeString(pipe, "\n");
            login.get().close();
        }

        @Test
        void missingPluginGivesItsInstallHint() throws IOException {
            Path file = kubeconfig(Tree.of(
                    "exec", Tree.of("apiVersion", EXEC_VERSION, "command", "./absent", "installHint", "Ask Ada.")));

            assertThatThrownBy(() -> MicrovmClient.fromKubeconfig(file))
                    .isInstanceOf(UnauthenticatedException.class)
                    .hasMessageEndingWith("Ask Ada.");
        }

        private MicrovmClient withPlugin(String script, String expiry) throws IOException {
            Path plugin = Files.writeString(folder.resolve("plugin"), "#!/bin/sh\n" + script);
            assertThat(plugin.toFile().setExecutable(true)).isTrue();
            List<Tree> env = List.of(
                    Tree.of("name", "RUNS", "value", folder.resolve("runs").toString()),
                    Tree.of("name", "EXPIRY", "value", expiry));
            return MicrovmClient.fromKubeconfig(kubeconfig(Tree.of(
                    "exec",
                    Tree.of(
                            "apiVersion",
                            EXEC_VERSION,
                            "command",
                            "./plugin",
                            "args",
                            List.of(EXEC_VERSION),
                            "env",
                            env))));
        }
    }

    private Path kubeconfig(Tree user) throws IOException {
        Tree config = Tree.of(
                "current-context", "x",
                "contexts",
                        List.of(Tree.of(
                                "name", "x", "context", Tree.of("cluster", "c", "user", "u", "namespace", "lab"))),
                "clusters",
                        List.of(Tree.of(
                                "name",
                                "c",
                                "cluster",
                                Tree.of("server", server.url().toString()))),
                "users", List.of(Tree.of("name", "u", "user", user)));
        return Files.writeString(folder.resolve("config"), Yaml.write(config));
    }

    private void acceptOnly(String token) {
        server.otherwise(request -> request.header("Authorization").equals(List.of("Bearer " + token))
                ? OK
                : status(401, "Unauthorized", "Unauthorized"));
    }

    private List<String> tokens() {
        return server.received.stream()
                .map(request -> String.join(",", request.header("Authorization")))
                .toList();
    }

    private static void call(MicrovmClient client) {
        client.resources(ResourceTypes.CONFIG_MAP).get("a");
    }

    private static void assertMisconfigured(Callable<?> connect, String why) {
        assertThatExceptionOfType(MicrovmException.class)
                .isThrownBy(connect::call)
                .withMessageContaining(why)
                .satisfies(failure -> assertThat(failure.reason()).isEqualTo(Reason.CONFIGURATION))
                .satisfies(
                        failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain("hunter2"));
    }
}
