package dev.microvm.sdk.model.internal.clusterapi.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** Reads and writes the values of a Secret as text. */
public final class SecretData {
    private SecretData() {}

    /** Returns the {@code data} field that holds these values. */
    public static Tree encode(Map<String, String> values) {
        Tree.Builder data = Tree.builder();
        values.forEach((key, value) -> data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return data.build();
    }

    /** Returns one value, from {@code stringData} if the Secret has not yet been stored. Bad base64 reads as absent. */
    public static Optional<String> read(Tree secret, String key) {
        if (secret.at("stringData", key) instanceof String text) {
            return Optional.of(text);
        }
        if (!(secret.at("data", key) instanceof String encoded)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new String(
                    Base64.getDecoder().decode(encoded.replace("\n", "").replace("\r", "")), UTF_8));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
