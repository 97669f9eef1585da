package dev.microvm.sdk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.support.tls.Pem;
import dev.microvm.sdk.model.internal.support.tls.TrustManagers;
import dev.microvm.sdk.testing.apiserver.ApiServer;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.RealApiServer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** The servers that store MicrovmMachines. All but fabric8's hold them to the provider's CRD. */
enum Server {
    FAKE {
        @Override
        PlainHttp start() {
            FakeApiServer server =
                    FakeApiServer.builder().release(ProviderRelease.V0_10_1).start();
            return new PlainHttp(server.url().toString(), "", null, server::close);
        }
    },
    FAKE_TLS {
        @Override
        PlainHttp start() throws GeneralSecurityException, IOException {
            return overTls(FakeApiServer.builder()
                    .release(ProviderRelease.V0_10_1)
                    .tls()
                    .start());
        }
    },
    REAL {
        @Override
        PlainHttp start() throws GeneralSecurityException, IOException {
            return overTls(
                    RealApiServer.builder().release(ProviderRelease.V0_10_1).start());
        }
    },
    FABRIC8 {
        @Override
        PlainHttp start() {
            return Fabric8Server.start();
        }
    };

    abstract PlainHttp start() throws GeneralSecurityException, IOException;

    private static PlainHttp overTls(ApiServer server) throws GeneralSecurityException, IOException {
        Tree config = Yaml.readTree(server.kubeconfig());
        String authority = config.trees("clusters").get(0).string("cluster", "certificate-authority-data");
        X509TrustManager trust =
                TrustManagers.of(Pem.certificates(new String(Base64.getDecoder().decode(authority), UTF_8), "CA"));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, new TrustManager[] {trust}, null);
        return new PlainHttp(
                server.url().toString(),
                config.trees("users").get(0).string("user", "token"),
                tls.getSocketFactory(),
                server::close);
    }
}
