package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tokens, TLS and proxies, on real sockets. */
class ConnectingTest {
    private static final Pki ROOT = Pki.root("root");
    private static final Pki INTERMEDIATE = ROOT.intermediate();

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start();

    private void createWith(HostAccess access) {
        boolean inProcess = host.endpoint().equals("flintlock.test:9090");
        FlintlockClient.Builder builder = inProcess
                ? host.clientBuilder(access)
                : FlintlockClient.builder().access(access).retryPause(Duration.ofMillis(5));
        try (FlintlockClient client = builder.build()) {
            String uid = client.create(SPEC).uid();
            assertThat(host.microvms()).extracting(Microvm::uid).contains(uid);
        }
    }

    private void assertRefused(HostAccess access, Reason reason, String words) {
        MicrovmException failure = failureOf(() -> createWith(access));

        assertThat(failure).hasMessageContaining(words);
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "RSA,2048,RSA PRIVATE KEY",
        "RSA,2048,PRIVATE KEY",
        "EC,256,EC PRIVATE KEY",
        "EC,384,EC PRIVATE KEY",
        "EC,256,PRIVATE KEY",
        "Ed25519,255,PRIVATE KEY"
    })
    void mutualTlsWorksWithEachKeyFormat(String algorithm, int bits, String label) throws IOException {
        Pki leaf = INTERMEDIATE.leaf(algorithm, bits);
        String key = label.equals("PRIVATE KEY") ? leaf.pkcs8KeyPem() : leaf.traditionalKeyPem();
        host.requireToken("sécret")
                .requireClientCertificate(ROOT.certificatePem())
                .listen(0);

        assertThat(key).startsWith("-----BEGIN " + label + "-----");
        createWith(host.access().toBuilder()
                .clientCertificate(leaf.certificatePem() + INTERMEDIATE.certificatePem())
                .clientKey(key)
                .build());
    }

    @ParameterizedTest(name = "over a socket: {0}")
    @ValueSource(booleans = {false, true})
    void eachWrongCredentialIsNamed(boolean overASocket) {
        host.requireToken("secret").requireClientCertificate();
        HostAccess good = (overASocket ? host.listen(0) : host).access();
        Pki stranger = ROOT.leaf("EC", 256);

        assertRefused(
                good.withCaCertificate(ROOT.certificatePem()), Reason.CONFIGURATION, "not signed by a trusted CA");
        assertRefused(good.withCaCertificate(Optional.empty()), Reason.CONFIGURATION, "not signed by a trusted CA");
        assertRefused(good.withToken("wrong"), Reason.UNAUTHENTICATED, "refused the token");
        assertRefused(
                good.toBuilder()
                        .clientCertificate(Optional.empty())
                        .clientKey(Optional.empty())
                        .build(),
                Reason.UNAUTHENTICATED,
                "wants a client certificate");
        assertRefused(
                good.toBuilder()
                        .clientCertificate(stranger.certificatePem())
                        .clientKey(stranger.traditionalKeyPem())
                        .build(),
                Reason.UNAUTHENTICATED,
                "refused the client certificate");
        assertRefused(HostAccess.ofPlaintext(good.endpoint()), Reason.UNAVAILABLE, "may want TLS");
        assertThat(host.microvms()).isEmpty();
        createWith(good);
    }

    @Test
    void theHostsNameAndDatesAreChecked() {
        CertificateAuthority authority = CertificateAuthority.create("hosts");
        Identity elsewhere = authority.issue("host", List.of("other.example"));
        Identity expired =
                authority.issue("host", List.of("127.0.0.1"), Instant.now().minusSeconds(60));
        HostAccess access = host.requireTls(elsewhere.certificatePem(), elsewhere.keyPem())
                .listen(0)
                .access()
                .withCaCertificate(authority.certificatePem());

        assertRefused(access, Reason.CONFIGURATION, "does not fit this host name");
        host.requireTls(expired.certificatePem(), expired.keyPem());
        assertRefused(access, Reason.CONFIGURATION, "has expired");
        assertRefused(
                access.toBuilder()
                        .clientCertificate(expired.certificatePem())
                        .clientKey(expired.keyPem())
                        .build(),
                Reason.CONFIGURATION,
                "client certificate for");
    }

    @Test
    void plaintextIsNeverAssumed() {
        assertRefused(
                HostAccess.builder().endpoint(host.listen(0).endpoint()).build(),
                Reason.CONFIGURATION,
                "choose plaintext");
    }

    @Test
    void aPortThatSpeaksSomethingElseGetsAClearErrorAndNoCreateIsInDoubt() {
        host.listen(0);
        try (FakeApiServer other = FakeApiServer.start()) {
            assertRefused(
                    HostAccess.ofPlaintext(other.url().getAuthority()),
                    Reason.UNAVAILABLE,
                    "Could not create ci/vm on 127.0.0.1");
        }
    }

    @Test
    void theHostSpeaksNothingOlderThanTls13() throws Exception {
        Endpoint endpoint =
                Endpoint.parse(host.requireTls().listen(0).endpoint()).orElseThrow();
        try (SSLSocket socket =
                (SSLSocket) SSLContext.getDefault().getSocketFactory().createSocket(endpoint.host(), endpoint.port())) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});

            assertThatThrownBy(socket::startHandshake)
                    .isInstanceOf(SSLException.class)
                    .hasMessageContaining("protocol_version");
        }
    }

    @Test
    void anIpv6EndpointWorks() throws IOException {
        InetAddress loopback = InetAddress.getAllByName("::1")[0];
        assumeTrue(java.net.NetworkInterface.getByInetAddress(loopback) != null, "this machine has no IPv6");
        host.requireTls().listen(new InetSocketAddress(loopback, 0));

        assertThat(host.endpoint()).startsWith("[");
        createWith(host.access());
    }

    @ParameterizedTest
    @ValueSource(strings = {"flintlock.test:9090", "[::1]:9090"})
    void aProxyTunnelsTlsToAnEndpointThatOnlyItCanReach(String endpoint) throws IOException {
        try (ConnectProxy proxy =
                new ConnectProxy(host.requireClientCertificate().listen(0), "200 OK")) {
            createWith(host.access().withEndpoint(endpoint).withProxy("http://me:p%40ss+@" + proxy.address()));

            assertThat(proxy.requests)
                    .singleElement()
                    .asString()
                    .startsWith("CONNECT " + endpoint + " ")
                    .contains(GuestData.encode("me:p@ss+"));
        }
    }

    @Test
    void aProxyThatRefusesIsNamed() throws IOException {
        try (ConnectProxy proxy = new ConnectProxy(host.listen(0), "403 Forbidden")) {
            assertRefused(
                    host.access().withProxy("http://" + proxy.address()),
                    Reason.UNAVAILABLE,
                    "the proxy did not open a tunnel");
        }
    }

    @Test
    void aClientFindsItsHostAgainAfterAnOutage() {
        try (FlintlockClient client = host.listen(0).client()) {
            String uid = client.create(SPEC).uid();
            host.takeDown();
            assertThat(failureOf(client::list)).isInstanceOf(UnavailableException.class);

            host.bringUp();
            assertThat(client.awaitCreated(uid, PATIENCE).uid()).isEqualTo(uid);
        }
    }

    @Test
    void anAccessThatCannotBeUsedIsRefusedBeforeAnyCall() {
        HostAccess good = host.requireClientCertificate().listen(0).access();
        String key = good.clientKey().orElseThrow();

        assertRefused(good.withEndpoint("127.0.0.1"), Reason.CONFIGURATION, "has no port");
        assertRefused(good.withEndpoint("my_host.test:9090"), Reason.CONFIGURATION, "give its address");
        assertRefused(good.withProxy("127.0.0.1:3128"), Reason.CONFIGURATION, "The proxy for");
        assertRefused(good.withToken(""), Reason.CONFIGURATION, "is empty");
        assertRefused(good.withCaCertificate("/etc/flintlock/ca.pem"), Reason.CONFIGURATION, "The CA certificate for");
        assertRefused(
                good.withClientCertificate(key), Reason.CONFIGURATION, "has no CERTIFICATE block, only PRIVATE KEY");
        assertRefused(good.withClientKey(GuestData.encode(key)), Reason.CONFIGURATION, "decode it first");
        assertRefused(good.withClientKey(key.substring(0, 60)), Reason.CONFIGURATION, "cut short");
        assertRefused(
                good.withClientKey(key.replace("PRIVATE", "ENCRYPTED PRIVATE")), Reason.CONFIGURATION, "is encrypted");
        assertRefused(good.withClientKey(key.replace("\nM", "\nA")), Reason.CONFIGURATION, "is damaged");
        assertRefused(
                good.withClientKey(ROOT.traditionalKeyPem()),
                Reason.CONFIGURATION,
                "does not belong to the client certificate");
    }

    @Test
    void pemIsReadAsPeopleKeepIt() {
        HostAccess good = host.requireClientCertificate().access();
        String both = "subject=client\r\n" + good.clientKey().orElseThrow().indent(4)
                + good.clientCertificate().orElseThrow().replace("\n", "\r\n");

        createWith(good.withClientCertificate(both)
                .withClientKey(both)
                .withCaCertificate(good.caCertificate().orElseThrow().replace("\n", "\\n")));
    }

    @Test
    void aFakeListensOnlyOnLoopback() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> host.listen(InetSocketAddress.createUnresolved("flintlock.test", 0)));
    }
}
