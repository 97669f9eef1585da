package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.internal.support.tls.KeyedChain;
import dev.microvm.sdk.model.internal.support.tls.Pem;
import dev.microvm.sdk.model.internal.support.tls.TrustManagers;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Gives OkHttp the TLS settings that kubectl would use. */
final class Tls {
    private Tls() {}

    static void configure(OkHttpClient.Builder http, ServerSettings settings, Identity identity, String authority) {
        if (settings.insecure() && !authority.isEmpty()) {
            throw Misconfigured.because("The kubeconfig has both a certificate authority and insecure-skip-tls-verify");
        }
        KeyManager[] keys = identity.certificatePem().isEmpty()
                ? new KeyManager[0]
                : new KeyManager[] {
                    new OneCertificate(
                            KeyedChain.read(identity.certificatePem(), identity.keyPem(), "client", "the API server"))
                };
        String name = settings.tlsServerName();
        try {
            X509TrustManager trust = settings.insecure()
                    ? new TrustAllCertificates()
                    : TrustManagers.of(
                            authority.isEmpty() ? List.of() : Pem.certificates(authority, "certificate authority"));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, new TrustManager[] {trust}, null);
            http.sslSocketFactory(
                    name.isEmpty()
                            ? context.getSocketFactory()
                            : new NamingSocketFactory(context.getSocketFactory(), name),
                    trust);
        } catch (GeneralSecurityException e) {
            throw Misconfigured.because("This JVM cannot set up TLS: " + e, e);
        }
        if (settings.insecure()) {
            http.hostnameVerifier((host, session) -> true);
        } else if (!name.isEmpty()) {
            HostnameVerifier usual = http.build().hostnameVerifier();
            http.hostnameVerifier((host, session) -> usual.verify(name, session));
        }
    }

    /**
     * Presents its certificate regardless of which CAs the server lists. client-go does the same, but the JDK's key
     * managers do not.
     */
    private static final class OneCertificate extends X509ExtendedKeyManager {
        private static final String ALIAS = "client";

        private final KeyedChain identity;

        OneCertificate(KeyedChain identity) {
            this.identity = identity;
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return List.of(keyTypes).contains(identity.key().getAlgorithm()) ? ALIAS : null;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return identity.chain().toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return identity.key();
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return null;
        }
    }

    /** Trusts every certificate, as {@code insecure-skip-tls-verify} requires. */
    private static final class TrustAllCertificates implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
