package dev.microvm.sdk.testing.internal.process;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Durations;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Starts etcd, kube-apiserver and kube-controller-manager on loopback, and speaks to the server to set it up. */
public final class ControlPlaneProcesses implements AutoCloseable {
    private static final String ETCD = "etcd";
    private static final String API_SERVER = "kube-apiserver";
    private static final String CONTROLLERS = "kube-controller-manager";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final Workspace workspace;
    private final CertificateAuthority authority = CertificateAuthority.create("real-api-server-ca");
    private final HttpClient http = client(authority);
    private final String token = UUID.randomUUID().toString();
    private final List<Integer> ports = freePorts();
    private final String etcdUrl = "http://127.0.0.1:" + ports.get(1);
    private final List<String> collections = new ArrayList<>();

    public ControlPlaneProcesses(Path assets) {
        workspace = new Workspace(assets);
    }

    public static boolean areIn(Path assets) {
        return Workspace.has(assets, ETCD) && Workspace.has(assets, API_SERVER);
    }

    public URI url() {
        return URI.create("https://127.0.0.1:" + ports.get(0));
    }

    public String token() {
        return token;
    }

    public String authorityPem() {
        return authority.certificatePem();
    }

    /** Starts etcd with no data, and the API server on it. */
    public void startAfresh() {
        workspace.clear();
        collections.clear();
        String peerUrl = "http://127.0.0.1:" + ports.get(2);
        workspace.start(
                ETCD,
                List.of(
                        "--data-dir=etcd",
                        "--listen-client-urls=" + etcdUrl,
                        "--advertise-client-urls=" + etcdUrl,
                        "--listen-peer-urls=" + peerUrl,
                        "--initial-advertise-peer-urls=" + peerUrl,
                        "--initial-cluster=default=" + peerUrl));
        Identity server = authority.issue(API_SERVER, List.of("127.0.0.1", "localhost"));
        workspace.write("server.crt", server.certificatePem());
        workspace.write("server.key", server.keyPem());
        workspace.write("tokens.csv", token + ",admin,admin,system:masters\n");
        restartApiServer();
    }

    public void restartApiServer() {
        workspace.start(
                API_SERVER,
                List.of(
                        "--etcd-servers=" + etcdUrl,
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--secure-port=" + ports.get(0),
                        "--cert-dir=.",
                        "--tls-cert-file=server.crt",
                        "--tls-private-key-file=server.key",
                        "--token-auth-file=tokens.csv",
                        "--authorization-mode=RBAC",
                        "--disable-admission-plugins=ServiceAccount",
                        "--service-cluster-ip-range=10.96.0.0/16",
                        "--service-account-issuer=https://kubernetes.default.svc",
                        "--service-account-key-file=server.crt",
                        "--service-account-signing-key-file=server.key"));
        awaitOk("/readyz");
        awaitOk("/api/v1/namespaces/default");
        collections.forEach(this::awaitOk);
    }

    /** Creates CRDs and waits until their objects can be listed. */
    public void install(List<Tree> crds) {
        for (Tree crd : crds) {
            HttpResponse<byte[]> response = send(request("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.toBytes(crd))))
                    .orElseThrow(() -> new IllegalStateException(
                            API_SERVER + " did not answer: " + workspace.lastWords(API_SERVER)));
            if (response.statusCode() != 201) {
                throw new IllegalStateException(
                        "A CRD was refused: " + Json.readTree(response.body()).string("message"));
            }
            crd.trees("spec", "versions").stream()
                    .filter(version -> version.isTrue("served"))
                    .forEach(version -> collections.add("/apis/" + crd.string("spec", "group") + "/"
                            + version.string("name") + "/" + crd.string("spec", "names", "plural")));
        }

        collections.forEach(this::awaitOk);
    }

    /** Starts the garbage collector and the namespace controller, if their program is there. */
    public void startControllers(String kubeconfig) {
        if (workspace.has(CONTROLLERS)) {
            workspace.write("kubeconfig", kubeconfig);
            workspace.start(
                    CONTROLLERS,
                    List.of(
                            "--kubeconfig=kubeconfig",
                            "--controllers=garbagecollector,namespace",
                            "--leader-elect=false",
                            "--secure-port=0"));
        }
    }

    @Override
    public void close() {
        workspace.close();
    }

    private void awaitOk(String path) {
        Deadline deadline = Deadline.after(PATIENCE);
        while (send(request(path))
                .filter(response -> response.statusCode() == 200)
                .isEmpty()) {
            workspace.requireRunning(ETCD);
            workspace.requireRunning(API_SERVER);
            if (deadline.hasPassed()) {
                throw new IllegalStateException(API_SERVER + " did not serve " + path + " within "
                        + Durations.format(PATIENCE) + ": " + workspace.lastWords(API_SERVER));
            }
            Backoff.pause(PAUSE, "starting " + API_SERVER);
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url() + path))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token);
    }

    /** Returns nothing if the server is not listening. */
    private Optional<HttpResponse<byte[]>> send(HttpRequest.Builder request) {
        try {
            return Optional.of(http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()));
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "starting " + API_SERVER);
        }
    }

    private static HttpClient client(CertificateAuthority authority) {
        try {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            trusted.setCertificateEntry("authority", authority.certificate());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return HttpClient.newBuilder()
                    .sslContext(context)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This JDK cannot set up TLS", e);
        }
    }

    private static List<Integer> freePorts() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                ServerSocket etcd = new ServerSocket(0, 1, loopback);
                ServerSocket peer = new ServerSocket(0, 1, loopback)) {
            return List.of(server.getLocalPort(), etcd.getLocalPort(), peer.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
