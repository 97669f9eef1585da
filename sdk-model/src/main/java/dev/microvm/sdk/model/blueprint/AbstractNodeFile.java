package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** A file that is written at a machine's first boot. Its content is either inline or taken from a Secret. */
@Value.Immutable
@ValueStyle
abstract class AbstractNodeFile {

    /** Returns a file with this text. */
    public static NodeFile of(String path, String content) {
        return NodeFile.builder().path(path).content(content).build();
    }

    /** Returns a file with the value of one key of a Secret in the cluster's namespace. */
    public static NodeFile ofSecret(String path, String secret, String key) {
        return NodeFile.builder().path(path).secret(secret).key(key).build();
    }

    /** Returns the absolute path in the guest. */
    public abstract String path();

    /** Returns the text, which is written byte for byte. Anyone who can read the cluster's objects can read it. */
    @Value.Redacted
    public abstract Optional<String> content();

    /** Returns the name of the Secret that has the content. */
    public abstract Optional<String> secret();

    /** Returns the key in that Secret. */
    public abstract Optional<String> key();

    /**
     * Tells whether the Secret's value is Base64 text that the guest decodes. The default is false. The SDK never sees
     * the value and so cannot escape it. Use this for binary content, and for text that Jinja would expand.
     */
    @Value.Default
    public boolean base64() {
        return false;
    }

    /** Returns the user and group by name, as in {@code root:root}, which is the default. */
    public abstract Optional<String> owner();

    /** Returns the mode in octal. The default is {@code 0644}, and {@code 0600} for a file from a Secret. */
    public abstract Optional<String> permissions();
}
