package dev.microvm.sdk.testing.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.tls.TrustManagers;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kubeconfigs that kubectl connects with. With {@code -Dmicrovm.apiServer=real}, kubectl is run on each too. */
class KubeconfigContractTest {
    private static final String FILES = "client-certificate: tls.crt, client-key: tls.key";

    private final CertificateAuthority authority = CertificateAuthority.create("test-ca");
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private volatile String welcome = "CN=first";
    private HttpsServer server;

    @TempDir
    private Path folder;

    @BeforeEach
    void start() throws Exception {
        issue("first");
        serve(authority, 0);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    /** Demands a certificate, and notes it with the name in the SNI and the token. */
    private void serve(CertificateAuthority issuer, int port) throws Exception {
        Files.writeString(folder.resolve("ca.crt"), issuer.certificatePem());
        Identity identity = issuer.issue("server", List.of("api.example", "kubernetes"));
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("server", identity.key(), new char[0], new Certificate[] {identity.certificate()});
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), new TrustManager[] {TrustManagers.of(List.of(authority.certificate()))}, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters demanding = tls.getDefaultSSLParameters();
                demanding.setNeedClientAuth(true);
                parameters.setSSLParameters(demanding);
            }
        });
        server.createContext("/version", exchange -> {
            ExtendedSSLSession session = (ExtendedSSLSession) ((HttpsExchange) exchange).getSSLSession();
            String name = session.getPeerPrincipal().getName();
            seen.add(name + " "
                    + session.getRequestedServerNames().stream()
                            .map(sni -> new String(sni.getEncoded(), UTF_8))
                            .toList()
                    + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(name.equals(welcome) ? 200 : 401, 0);
            exchange.getResponseBody().write("{\"gitVersion\":\"v1.34.3\"}".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    private void issue(String name) throws IOException {
        Identity identity = authority.issue(name, List.of());
        Files.writeString(folder.resolve("tls.crt"), identity.certificatePem());
        Files.writeString(folder.resolve("tls.key"), identity.keyPem());
        Files.writeString(folder.resolve("both.pem"), identity.certificatePem() + identity.keyPem());
        Files.writeString(
                folder.resolve("parameters.key"),
                "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n" + identity.keyPem());
        Files.writeString(folder.resolve("empty"), "");
    }

    private Path kubeconfig(String cluster, String user) throws IOException {
        return Files.writeString(folder.resolve("config"), """
                current-context: x
                contexts: [{name: x, context: {cluster: c, user: u}}]
                users: [{name: u, user: {%s}}]
                clusters: [{name: c, cluster: {server: "https://127.0.0.1:%d", %s}}]
                """.formatted(
                        user, server.getAddress().getPort(), cluster.replace("CA", "certificate-authority: ca.crt")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CA, tls-server-name: api.example | FILES | [api.example] null
            CA, tls-server-name: kubernetes  | FILES | [kubernetes] null
            insecure-skip-tls-verify: true, tls-server-name: other.example | FILES | [other.example] null
            CA, tls-server-name: api.example | client-certificate: both.pem, client-key: both.pem | [api.example] null
            CA, tls-server-name: api.example | client-certificate: tls.crt, client-key: parameters.key | [api.example] null
            CA, tls-server-name: api.example | FILES, token: first, token: last | [api.example] Bearer last
            CA, tls-server-name: api.example | FILES, token: spare, tokenFile: missing | [api.example] Bearer spare
            CA, tls-server-name: api.example | FILES, token: spare, tokenFile: empty | [api.example] Bearer spare
            CA, tls-server-name: other.example | FILES |
            CA | FILES |
            tls-server-name: api.example | FILES |
            """)
    void connectsWhereKubectlDoes(String cluster, String user, String arrives) throws Exception {
        Path file = kubeconfig(cluster, user.replace("FILES", FILES));
        List<String> expected = arrives == null ? List.of() : List.of("CN=first " + arrives);

        try (MicrovmClient client = MicrovmClient.fromKubeconfig(file)) {
            client.discovery().serverVersion();
        } catch (MicrovmException e) {
            assertThat(e).hasMessageContaining("is not trusted");
        }
        assertThat(seen).isEqualTo(expected);

        if ("real".equals(System.getProperty("microvm.apiServer"))) {
            seen.clear();
            String kubectl =
                    Path.of(System.getenv("KUBEBUILDER_ASSETS"), "kubectl").toString();
            new ProcessBuilder(
                            kubectl,
                            "--kubeconfig",
                            file.toString(),
                            "--cache-dir",
                            folder.toString(),
                            "get",
                            "--raw",
                            "/version")
                    .start()
                    .waitFor();
            assertThat(seen).isEqualTo(expected);
        }
    }

    @Test
    void aRenewedCertificateIsShownOnANewConnection() throws Exception {
        try (MicrovmClient client =
                MicrovmClient.fromKubeconfig(kubeconfig("CA, tls-server-name: api.example", FILES))) {
            client.discovery().serverVersion();
            issue("second");
            welcome = "CN=second";
            client.discovery().serverVersion();
        }
        assertThat(seen).map(line -> line.split(" ", -1)[0]).containsExactly("CN=first", "CN=first", "CN=second");
    }

    @Test
    void aRotatedAuthorityIsReadAgain() throws Exception {
        try (MicrovmClient client =
                MicrovmClient.fromKubeconfig(kubeconfig("CA, tls-server-name: api.example", FILES))) {
            client.discovery().serverVersion();
            int port = server.getAddress().getPort();
            server.stop(0);
            serve(CertificateAuthority.create("next-ca"), port);

            assertThat(client.discovery().serverVersion()).isEqualTo("v1.34.3");
        }
    }
}
