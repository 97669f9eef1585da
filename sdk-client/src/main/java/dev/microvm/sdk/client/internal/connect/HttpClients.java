package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import okhttp3.ConnectionSpec;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Sets up OkHttp for a server. */
final class HttpClients {
    private static final Duration PING_INTERVAL = Duration.ofSeconds(30);

    private HttpClients() {}

    static HttpUrl address(String text) {
        HttpUrl url = HttpUrl.parse(text.contains("://") ? text : "https://" + text);
        if (url == null || !url.username().isEmpty() || url.query() != null || url.fragment() != null) {
            throw Misconfigured.because("The API server's address is not of the form https://host:port");
        }
        return url;
    }

    static OkHttpClient create(HttpUrl url, ServerSettings settings, Identity identity, String authority) {
        OkHttpClient.Builder http = new OkHttpClient.Builder()
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .pingInterval(PING_INTERVAL)
                .followRedirects(false);
        if (!settings.proxyUrl().isEmpty()) {
            useProxy(http, settings.proxyUrl());
        }
        if (url.isHttps()) {
            Tls.configure(http, settings, identity, authority);
        } else {
            requireSafeInClearText(url, identity);
            // This saves a client of a local server from loading the JVM's trust store.
            http.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        }
        return http.build();
    }

    private static void requireSafeInClearText(HttpUrl url, Identity identity) {
        boolean loopback = new Endpoint(url.host(), url.port()).isLoopback();
        if (!identity.certificatePem().isEmpty()
                || (!loopback && !identity.authorization().isEmpty())) {
            throw Misconfigured.because("Credentials cannot be sent to " + url + " without TLS: use https");
        }
    }

    private static void useProxy(OkHttpClient.Builder http, String proxyUrl) {
        String expected = "The kubeconfig's proxy-url must be http://[user:password@]host:port or socks5://host:port";
        URI proxy;
        try {
            proxy = new URI(proxyUrl);
        } catch (URISyntaxException e) {
            // The cause is dropped because it would quote the URL, including the password.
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
