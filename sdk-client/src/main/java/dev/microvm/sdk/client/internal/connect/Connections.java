package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Opens a connection from each kind of configuration. None of them falls back to a default address. */
public final class Connections {
    private final Map<String, String> environment;
    private final Path home;
    private final Path serviceAccount;

    /** Looks for configuration in these variables, this home folder and this mount of a Pod's service account. */
    public Connections(Map<String, String> environment, Path home, Path serviceAccount) {
        this.environment = environment;
        this.home = home;
        this.serviceAccount = serviceAccount;
    }

    public static Connections ofThisProcess() {
        return new Connections(
                System.getenv(),
                Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home"))),
                Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    public static Connection borrow(ApiClient api) {
        return new BorrowedConnection(api);
    }

    /** Opens a context of the merged files, or their current one if {@code context} is empty. */
    public static Connection ofKubeconfig(List<Path> files, String context) {
        return new OwnedConnection(KubeconfigFiles.read(files).settings(context));
    }

    public static Connection ofKubeconfigText(String text, String context) {
        return new OwnedConnection(KubeconfigFiles.parse(text).settings(context));
    }

    /** Opens a server directly. The token and the authority may be empty. */
    public static Connection ofServer(String url, String token, String caPem) {
        Identity identity = token.isEmpty()
                ? Identity.NONE
                : new Identity(Identity.bearer(token, "The builder"), "", "", Instant.MAX);
        return new OwnedConnection(new ServerSettings(url, caPem, false, "", "", () -> identity, Map.of(), ""));
    }

    /** Tries the files in KUBECONFIG, then ~/.kube/config, then the Pod's service account. */
    public Connection discover(String context) {
        String listed = variable("KUBECONFIG");
        if (!listed.isEmpty()) {
            // Like kubectl, passes over a listed file that is missing.
            List<Path> files = Stream.of(listed.split(File.pathSeparator, -1))
                    .filter(name -> !name.isEmpty())
                    .map(Path::of)
                    .filter(Files::exists)
                    .toList();
            if (files.isEmpty()) {
                throw Misconfigured.because("KUBECONFIG is " + listed + ", but no such file exists");
            }
            return ofKubeconfig(files, context);
        }
        Path usual = home.resolve(".kube").resolve("config");
        if (Files.exists(usual) || !context.isEmpty()) {
            return ofKubeconfig(List.of(usual), context);
        }
        if (variable("KUBERNETES_SERVICE_HOST").isEmpty()) {
            throw Misconfigured.because(
                    "Found no cluster: KUBECONFIG is not set, " + usual + " does not exist, and this is not a Pod");
        }
        return inCluster();
    }

    public Connection inCluster() {
        String host = variable("KUBERNETES_SERVICE_HOST");
        String port = variable("KUBERNETES_SERVICE_PORT");
        if (host.isEmpty() || port.isEmpty()) {
            throw Misconfigured.because(
                    "This is not a Pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not both set");
        }
        Path namespace = serviceAccount.resolve("namespace");
        return new OwnedConnection(new ServerSettings(
                "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port,
                Misconfigured.unlessReadable(serviceAccount.resolve("ca.crt"), "certificate authority"),
                false,
                "",
                "",
                () -> UserCredentials.ofTokenFile(serviceAccount.resolve("token")),
                Map.of(),
                Files.exists(namespace)
                        ? Misconfigured.unlessReadable(namespace, "namespace file")
                                .strip()
                        : ""));
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "");
    }
}
