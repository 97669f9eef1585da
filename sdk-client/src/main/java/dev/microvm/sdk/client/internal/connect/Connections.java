package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Opens a connection from each kind of configuration. None of them falls back to a default address.
 *
 * @param serviceAccount the directory that holds a Pod's service account files
 * @param warnings receives what a credential plugin prints to standard error
 */
public record Connections(Map<String, String> environment, Path home, Path serviceAccount, Consumer<String> warnings) {
    public static Connections ofThisProcess(Consumer<String> warnings) {
        return new Connections(
                System.getenv(),
                Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home"))),
                Path.of("/var/run/secrets/kubernetes.io/serviceaccount"),
                warnings);
    }

    public static Connection borrow(ApiClient api) {
        return new BorrowedConnection(api);
    }

    /** Opens a context of the merged files, or their current one if {@code context} is empty. */
    public Connection ofKubeconfig(List<Path> files, String context) {
        return new OwnedConnection(KubeconfigFiles.read(files).settings(context, warnings));
    }

    public Connection ofKubeconfigText(String text, String context) {
        return new OwnedConnection(KubeconfigFiles.parse(text).settings(context, warnings));
    }

    /** Opens a server directly. The token and the authority may be empty. */
    public static Connection ofServer(String url, String token, String caPem) {
        Identity identity = token.isEmpty()
                ? Identity.NONE
                : new Identity(Identity.bearer(token, "The builder"), "", "", Instant.MAX);
        return new OwnedConnection(new ServerSettings(url, () -> caPem, false, "", "", () -> identity, Map.of(), ""));
    }

    /**
     * Chooses as client-go does: the files in KUBECONFIG, else ~/.kube/config. In a Pod, the service account is used if
     * the files select no context, and the Pod's namespace is used if the context has none.
     */
    public Connection discover(String context) {
        String listed = variable("KUBECONFIG");
        Path usual = home.resolve(".kube").resolve("config");
        List<Path> files = (listed.isEmpty()
                        ? Stream.of(usual)
                        : Stream.of(listed.split(File.pathSeparator, -1))
                                .filter(name -> !name.isEmpty())
                                .map(Path::of))
                .filter(Files::exists)
                .toList();
        KubeconfigFiles merged = KubeconfigFiles.read(files);
        boolean inPod = hasServerAddress() && Files.exists(serviceAccount.resolve("token"));
        if (context.isEmpty()
                && !merged.hasCurrentContext()
                && (inPod || (files.isEmpty() && listed.isEmpty() && hasServerAddress()))) {
            return inCluster();
        }
        if (files.isEmpty()) {
            throw Misconfigured.because(
                    listed.isEmpty()
                            ? "Found no cluster: KUBECONFIG is not set, " + usual + " does not exist, and "
                                    + (context.isEmpty() ? "this is not a Pod" : "only a kubeconfig has contexts")
                            : "KUBECONFIG is " + listed + ", but no such file exists");
        }
        ServerSettings settings = merged.settings(context, warnings);
        return new OwnedConnection(
                inPod && settings.namespace().isEmpty() ? settings.inNamespace(podNamespace()) : settings);
    }

    public Connection inCluster() {
        if (!hasServerAddress()) {
            throw Misconfigured.because(
                    "This is not a Pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not both set");
        }
        String host = variable("KUBERNETES_SERVICE_HOST");
        return new OwnedConnection(new ServerSettings(
                "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + variable("KUBERNETES_SERVICE_PORT"),
                () -> Misconfigured.readNonEmpty(serviceAccount.resolve("ca.crt"), "certificate authority"),
                false,
                "",
                "",
                () -> UserCredentials.ofTokenFile(serviceAccount.resolve("token")),
                Map.of(),
                podNamespace()));
    }

    private boolean hasServerAddress() {
        return !variable("KUBERNETES_SERVICE_HOST").isEmpty()
                && !variable("KUBERNETES_SERVICE_PORT").isEmpty();
    }

    private String podNamespace() {
        Path file = serviceAccount.resolve("namespace");
        return variable("POD_NAMESPACE").isEmpty() && Files.exists(file)
                ? Misconfigured.readFile(file, "namespace file").strip()
                : variable("POD_NAMESPACE");
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "");
    }

    @Override
    public String toString() {
        return "Connections[home=" + home + "]";
    }
}
