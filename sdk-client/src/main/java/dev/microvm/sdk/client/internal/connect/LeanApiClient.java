package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.internal.support.net.Endpoint;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** The official client without its Gson models, which the SDK never uses and which take a thousand classes to load. */
final class LeanApiClient extends ApiClient {
    private static final Duration PING_INTERVAL = Duration.ofSeconds(30);

    private LeanApiClient(OkHttpClient http) {
        super(http);
    }

    @Override
    protected void init() {
        verifyingSsl = true;
        authentications = new HashMap<>();
        setUserAgent("microvm-sdk-java");
    }

    static ApiClient open(ServerSettings settings, Identity identity, ConnectionPool pool) {
        HttpUrl url = HttpUrl.parse(settings.url().contains("://") ? settings.url() : "https://" + settings.url());
        if (url == null || !url.username().isEmpty() || url.query() != null || url.fragment() != null) {
            throw Misconfigured.because("The API server's address is not of the form https://host:port");
        }
        OkHttpClient.Builder http = new OkHttpClient.Builder()
                .connectionPool(pool)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .pingInterval(PING_INTERVAL)
                .followRedirects(false);
        if (!settings.proxyUrl().isEmpty()) {
            useProxy(http, settings.proxyUrl());
        }
        if (!url.isHttps()) {
            requireSafeInClearText(url, identity);
            // Spares a client of a local server the cost of loading the JVM's trust store.
            http.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        }
        LeanApiClient api = new LeanApiClient(http.build());
        api.setBasePath(url.toString().replaceFirst("/$", ""));
        if (url.isHttps()) {
            api.useTls(settings, identity);
        }
        return api;
    }

    private static void requireSafeInClearText(HttpUrl url, Identity identity) {
        boolean loopback = new Endpoint(url.host(), url.port()).isLoopback();
        if (!identity.certificatePem().isEmpty()
                || (!loopback && !identity.authorization().isEmpty())) {
            throw Misconfigured.because("Credentials cannot be sent to " + url + " without TLS: use https");
        }
    }

    private void useTls(ServerSettings settings, Identity identity) {
        if (settings.insecure() && !settings.caPem().isEmpty()) {
            throw Misconfigured.because("The kubeconfig has both a certificate authority and insecure-skip-tls-verify");
        }
        verifyingSsl = !settings.insecure();
        tlsServerName = settings.tlsServerName();
        if (!settings.caPem().isEmpty()) {
            sslCaCert = new ByteArrayInputStream(settings.caPem().getBytes(StandardCharsets.UTF_8));
        }
        try {
            if (!identity.certificatePem().isEmpty()) {
                byte[] key = identity.keyPem().getBytes(StandardCharsets.UTF_8);
                byte[] certificate = identity.certificatePem().getBytes(StandardCharsets.UTF_8);
                keyManagers =
                        SSLUtils.keyManagers(certificate, key, SSLUtils.recognizePrivateKeyAlgo(key), "", null, null);
            }
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw Misconfigured.because("The client certificate or its key is not usable PEM", e);
        }
        try {
            applySslSettings();
        } catch (RuntimeException e) {
            throw Misconfigured.because("The certificate authority is not usable PEM", e);
        }
    }

    private static void useProxy(OkHttpClient.Builder http, String proxyUrl) {
        String expected = "The kubeconfig's proxy-url must be http://[user:password@]host:port or socks5://host:port";
        URI proxy;
        try {
            proxy = new URI(proxyUrl);
        } catch (URISyntaxException e) {
            // The cause would quote the URL, password and all.
            throw Misconfigured.because(expected);
        }
        String login = proxy.getUserInfo();
        boolean socks = "socks5".equals(proxy.getScheme()) && login == null;
        if (proxy.getHost() == null || proxy.getPort() > 65_535 || !(socks || "http".equals(proxy.getScheme()))) {
            throw Misconfigured.because(expected);
        }
        int port = proxy.getPort() >= 0 ? proxy.getPort() : socks ? 1080 : 80;
        http.proxy(new Proxy(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port)));
        if (login != null) {
            String[] parts = login.split(":", 2);
            String header = Credentials.basic(parts[0], parts.length > 1 ? parts[1] : "", StandardCharsets.UTF_8);
            http.proxyAuthenticator((route, response) -> response.request().header("Proxy-Authorization") != null
                    ? null
                    : response.request()
                            .newBuilder()
                            .header("Proxy-Authorization", header)
                            .build());
        }
    }
}
