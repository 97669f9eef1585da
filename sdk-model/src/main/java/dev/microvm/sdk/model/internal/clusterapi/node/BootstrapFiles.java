package dev.microvm.sdk.model.internal.clusterapi.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.Base64;
import java.util.Optional;

/** Reads the entries of a kubeadm spec's {@code files}. */
public final class BootstrapFiles {
    private BootstrapFiles() {}

    /** Returns the text that a file will have, unless it comes from a Secret, is compressed or cannot be decoded. */
    public static Optional<String> textOf(Field file) {
        Optional<String> content =
                Optional.of(file.child("content")).filter(Field::isPresent).map(Field::string);
        return switch (file.child("encoding").string()) {
            case "" -> content;
            case "base64" -> content.flatMap(BootstrapFiles::decode).map(bytes -> new String(bytes, UTF_8));
            default -> Optional.empty();
        };
    }

    /** Decodes Base64 as cloud-init does, which skips characters outside the alphabet. */
    public static Optional<byte[]> decode(String content) {
        try {
            return Optional.of(Base64.getMimeDecoder().decode(content));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
