package dev.microvm.sdk.testing.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.model.internal.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;

/** Writes kubeconfigs. */
final class Kubeconfigs {
    private Kubeconfigs() {}

    /** Leaves out a token or a certificate that is empty. */
    static String text(String name, URI server, String authorityPem, String token) {
        Tree cluster = Tree.builder()
                .put("server", server.toString())
                .putUnlessEmpty(
                        "certificate-authority-data", Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8)))
                .build();
        return Yaml.write(Tree.builder()
                .put("apiVersion", "v1")
                .put("kind", "Config")
                .put("current-context", name)
                .put("contexts", List.of(Tree.of("name", name, "context", Tree.of("cluster", name, "user", name))))
                .put("clusters", List.of(Tree.of("name", name, "cluster", cluster)))
                .put(
                        "users",
                        List.of(Tree.of(
                                "name",
                                name,
                                "user",
                                Tree.builder().putUnlessEmpty("token", token).build())))
                .build());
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
