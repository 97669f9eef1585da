package dev.microvm.sdk.testing.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientCertificateTest {
    private final CertificateAuthority authority = CertificateAuthority.create("test-ca");

    @TempDir
    private Path folder;

    @Test
    void renewedCertificateIsShownOnANewConnection() throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        AtomicReference<String> welcome = new AtomicReference<>("CN=first");
        HttpsServer server = demandingCertificates();
        server.createContext("/version", exchange -> {
            String name = ((HttpsExchange) exchange)
                    .getSSLSession()
                    .getPeerPrincipal()
                    .getName();
            seen.add(name);
            exchange.sendResponseHeaders(name.equals(welcome.get()) ? 200 : 401, 0);
            exchange.getResponseBody().write("{\"gitVersion\":\"v1.34.3\"}".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        issue("first");
        Files.writeString(folder.resolve("ca.crt"), authority.certificatePem());
        Path kubeconfig = Files.writeString(
                folder.resolve("config"), """
                current-context: x
                contexts: [{name: x, context: {cluster: c, user: u}}]
                users: [{name: u, user: {client-certificate: tls.crt, client-key: tls.key}}]
                clusters:
                - name: c
                  cluster: {server: "https://127.0.0.1:%d", certificate-authority: ca.crt, tls-server-name: api.example}
                """.formatted(server.getAddress().getPort()));

        try (MicrovmClient client = MicrovmClient.fromKubeconfig(kubeconfig)) {
            assertThat(client.discovery().serverVersion()).isEqualTo("v1.34.3");
            issue("second");
            welcome.set("CN=second");
            assertThat(client.discovery().serverVersion()).isEqualTo("v1.34.3");
        } finally {
            server.stop(0);
        }

        assertThat(seen).containsExactly("CN=first", "CN=first", "CN=second");
    }

    private void issue(String name) throws IOException {
        Identity identity = authority.issue(name, List.of());
        Files.writeString(folder.resolve("tls.crt"), identity.certificatePem());
        Files.writeString(folder.resolve("tls.key"), identity.keyPem());
    }

    private HttpsServer demandingCertificates() throws GeneralSecurityException, IOException {
        Identity identity = authority.issue("server", List.of("api.example"));
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("server", identity.key(), new char[0], new Certificate[] {identity.certificate()});
        store.setCertificateEntry("ca", authority.certificate());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters demanding = tls.getDefaultSSLParameters();
                demanding.setNeedClientAuth(true);
                parameters.setSSLParameters(demanding);
            }
        });
        return server;
    }
}
