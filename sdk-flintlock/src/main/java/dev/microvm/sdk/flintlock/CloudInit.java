package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What cloud-init does in a guest at its first boot. Values are escaped, so they cannot inject YAML.
 *
 * <pre>{@code
 * MicrovmSpec ready = CloudInit.builder()
 *     .hostname("job-17")
 *     .addUser("ci", publicKey)
 *     .addFile("/etc/motd", "Built for one job\n")
 *     .addCommand("systemctl", "start", "runner")
 *     .build()
 *     .applyTo(spec);
 * }</pre>
 */
public final class CloudInit {
    private final String userData;

    private CloudInit(String userData) {
        this.userData = userData;
    }

    /** Returns a builder of a {@code #cloud-config} document. */
    public static Builder builder() {
        return new Builder();
    }

    /** Wraps user data that you have written yourself, such as a script. */
    public static CloudInit ofUserData(String text) {
        return new CloudInit(requireNonNull(text, "text"));
    }

    /** Returns the user data as the guest will read it. It may hold secrets. */
    public String userData() {
        return userData;
    }

    /** Returns a copy of a spec with this as its encoded {@code user-data}. Its other metadata stays. */
    public MicrovmSpec applyTo(MicrovmSpec spec) {
        Map<String, String> metadata = new LinkedHashMap<>(spec.metadata());
        metadata.put(GuestData.USER_DATA, GuestData.encode(userData));
        return spec.withMetadata(metadata);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CloudInit that && userData.equals(that.userData);
    }

    @Override
    public int hashCode() {
        return userData.hashCode();
    }

    @Override
    public String toString() {
        return "CloudInit{userData=<hidden>}";
    }

    /** Collects the parts of a {@code #cloud-config} document. Files are written before commands are run. */
    public static final class Builder {
        private static final Pattern MODE = Pattern.compile("0?[0-7]{3,4}");

        private static final int COMPRESSED_FROM_BYTES = 1024;

        private final Map<String, Object> config = new LinkedHashMap<>();
        private final Map<String, List<Object>> added = new HashMap<>();

        private Builder() {}

        /** Sets the guest's host name. */
        public Builder hostname(String hostname) {
            return put("hostname", Arguments.nonEmpty(hostname, "hostname"));
        }

        /**
         * Adds a user who can log in with these public keys. If any user is added, the image's default user is not
         * created.
         */
        public Builder addUser(String name, String... sshPublicKeys) {
            return add("users", user(name, sshPublicKeys));
        }

        /** Adds a user as {@link #addUser} does, who may also run anything through sudo without a password. */
        public Builder addSudoUser(String name, String... sshPublicKeys) {
            return add("users", user(name, sshPublicKeys).with("sudo", "ALL=(ALL) NOPASSWD:ALL"));
        }

        private static Tree user(String name, String... sshPublicKeys) {
            return Tree.builder()
                    .put("name", Arguments.nonEmpty(name, "name"))
                    .putUnlessEmpty(
                            "ssh_authorized_keys",
                            Stream.of(sshPublicKeys).map(String::strip).toList())
                    .build();
        }

        /** Adds a text file that root owns and anyone can read. */
        public Builder addFile(String path, String content) {
            return addFile(path, content.getBytes(UTF_8), "0644");
        }

        /**
         * Adds a file that root owns. Content of 1 KiB or more is compressed if that makes it smaller.
         *
         * @param mode the permissions in octal, such as {@code 0600}
         */
        public Builder addFile(String path, byte[] content, String mode) {
            if (!path.startsWith("/")) {
                throw new IllegalArgumentException("A file's path must be absolute, but is \"" + path + "\"");
            }
            if (!MODE.matcher(mode).matches()) {
                throw new IllegalArgumentException(
                        "A file's mode must be octal, such as 0600, but is \"" + mode + "\"");
            }
            byte[] packed = content.length < COMPRESSED_FROM_BYTES ? content : gzip(content);
            boolean isSmaller = packed.length < content.length;
            return add(
                    "write_files",
                    Tree.of(
                            "path",
                            path,
                            "permissions",
                            mode,
                            "encoding",
                            isSmaller ? "gz+b64" : "b64",
                            "content",
                            Base64.getEncoder().encodeToString(isSmaller ? packed : content)));
        }

        private static byte[] gzip(byte[] content) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(content);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes.toByteArray();
        }

        /** Adds a program to run as root with exactly these arguments. For a script, run {@code sh} with {@code -c}. */
        public Builder addCommand(String program, String... args) {
            return add(
                    "runcmd",
                    Stream.concat(Stream.of(Arguments.nonEmpty(program, "program")), List.of(args).stream())
                            .toList());
        }

        /**
         * Sets any other key of cloud-config, such as {@code packages}, replacing what it held.
         *
         * @param value a string, number, boolean, list or map
         */
        public Builder put(String key, Object value) {
            config.put(requireNonNull(key, "key"), requireNonNull(Tree.freeze(value), "value"));
            added.remove(key);
            return this;
        }

        private Builder add(String key, Object item) {
            if (!(config.getOrDefault(key, List.of()) instanceof List<?> items)) {
                throw new IllegalStateException(key + " was set to something other than a list");
            }
            List<Object> growing = added.computeIfAbsent(key, unused -> new ArrayList<>(items));
            growing.add(item);
            config.put(key, growing);
            return this;
        }

        /** Returns the document. */
        public CloudInit build() {
            return new CloudInit(GuestData.cloudConfig(config));
        }
    }
}
