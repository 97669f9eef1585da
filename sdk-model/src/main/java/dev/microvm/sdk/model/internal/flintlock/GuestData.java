package dev.microvm.sdk.model.internal.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** Names, encodes and decodes the documents in a spec's metadata. */
public final class GuestData {
    public static final String META_DATA = "meta-data";
    public static final String USER_DATA = "user-data";
    public static final String VENDOR_DATA = "vendor-data";
    public static final String NETWORK_CONFIG = "network-config";

    private GuestData() {}

    public static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** Writes a document that cloud-init takes for its own configuration. */
    public static String cloudConfig(Map<String, ?> config) {
        return "#cloud-config\n" + Yaml.write(config);
    }

    /** Returns the text, unless Go would refuse the encoding. */
    public static Optional<String> decode(String encoded) {
        return illegalByte(encoded).isPresent()
                ? Optional.empty()
                : Optional.of(new String(Base64.getMimeDecoder().decode(encoded), UTF_8));
    }

    /** Reads YAML as the daemon reads {@code meta-data}: the first document, every value as text, nothing nested. */
    public static Optional<Map<String, String>> flatMap(String yaml) {
        List<ParsedDocument> documents = Yaml.readAll(yaml);
        if (documents.isEmpty()) {
            return Optional.of(Map.of());
        }
        if (!(documents.get(0).value() instanceof Tree tree)
                || tree.values().stream().anyMatch(value -> value instanceof Map || value instanceof List)) {
            return Optional.empty();
        }
        Map<String, String> flat = new LinkedHashMap<>();
        tree.forEach((key, value) -> flat.put(key, Objects.toString(value, "")));
        return Optional.of(flat);
    }

    /** Returns the offset that Go's decoder complains of. Unlike the JDK's, it skips line ends and demands padding. */
    static OptionalInt illegalByte(String encoded) {
        int symbols = 0;
        int padding = 0;
        for (int i = 0; i < encoded.length(); i++) {
            char c = encoded.charAt(i);
            if (c == '=' && symbols % 4 >= 2 && symbols % 4 + padding < 4) {
                padding++;
            } else if (padding == 0 && isSymbol(c)) {
                symbols++;
            } else if (c != '\r' && c != '\n') {
                return OptionalInt.of((symbols + padding) % 4 == 3 && padding == 1 ? i - 1 : i);
            }
        }
        if ((symbols + padding) % 4 == 0) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(encoded.length() - (padding == 0 ? symbols % 4 : 0));
    }

    private static boolean isSymbol(char c) {
        return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '+' || c == '/';
    }
}
