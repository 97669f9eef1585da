package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.internal.kubeconfig.KubeconfigText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Writes kubeconfigs. */
final class Kubeconfigs {
    private Kubeconfigs() {}

    /** Returns the text of a kubeconfig. An empty token or certificate is left out. */
    static String text(String name, URI server, String authorityPem, String token) {
        return KubeconfigText.of(
                name,
                new KubeconfigText.Cluster(name, server.toString(), authorityPem),
                new KubeconfigText.User(
                        name, Tree.builder().putUnlessEmpty("token", token).build()));
    }

    static String impersonating(String text, String user, List<String> groups) {
        if (user.isBlank()) {
            throw new IllegalArgumentException("The name of a user cannot be blank");
        }
        Tree config = Yaml.readTree(text);
        Tree entry = config.trees("users").get(0);
        Tree credentials = entry.tree("user").toBuilder()
                .put("as", user)
                .putUnlessEmpty("as-groups", groups)
                .build();
        return Yaml.write(config.with("users", List.of(entry.with("user", credentials))));
    }

    static void write(String text, Path file) {
        try {
            Path folder = requireNonNull(file.toAbsolutePath().getParent(), "A kubeconfig needs a file name");
            Path draft = Files.createTempFile(folder, "kubeconfig", null);
            try {
                Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the kubeconfig " + file, e);
        }
    }
}
