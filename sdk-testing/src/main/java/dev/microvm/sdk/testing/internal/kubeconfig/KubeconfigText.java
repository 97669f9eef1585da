package dev.microvm.sdk.testing.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.Base64;
import java.util.List;

/** Writes a kubeconfig with one cluster, one user and the context that joins them. */
public final class KubeconfigText {
    /** A server, with the PEM of the authority that vouches for it or an empty string. */
    public record Cluster(String name, String server, String authorityPem) {}

    /** A user, whose credentials have a kubeconfig's own keys, such as {@code token}. */
    public record User(String name, Tree credentials) {}

    private KubeconfigText() {}

    public static String of(String context, Cluster cluster, User user) {
        Tree server = Tree.builder()
                .put("server", cluster.server())
                .putUnlessEmpty(
                        "certificate-authority-data",
                        Base64.getEncoder()
                                .encodeToString(cluster.authorityPem().getBytes(UTF_8)))
                .build();
        Tree pair = Tree.of("cluster", cluster.name(), "user", user.name());
        return Yaml.write(Tree.builder()
                .put("apiVersion", "v1")
                .put("kind", "Config")
                .put("current-context", context)
                .put("contexts", List.of(Tree.of("name", context, "context", pair)))
                .put("clusters", List.of(Tree.of("name", cluster.name(), "cluster", server)))
                .put("users", List.of(Tree.of("name", user.name(), "user", user.credentials())))
                .build());
    }
}
