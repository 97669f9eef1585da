package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the daemon does with {@code vendor-data} when a volume has a mount point. It reads the document into a struct of
 * its own, adds a mount for each device that has none, and writes it back. It repeats that until it finds every mount
 * point there.
 */
public final class VendorData {
    private static final String MOUNTS = "mounts";
    private static final String DEFAULT_FIELDS = "mount_default_fields";

    /** The daemon's struct, in its order, as an example of each value: a text, a flag, a list or a map. */
    private static final Tree SHAPE = Yaml.readTree("""
            hostname: text
            fqdn: text
            users:
            - {name: text, sudo: text, groups: text, home: text, shell: text, lock_passwd: true,
               ssh_authorized_keys: [text], ssh_import_id: [text]}
            ssh_pwauth: true
            disable_root: true
            package_update: true
            final_message: text
            write_files: [{encoding: text, content: text, path: text, permissions: text}]
            runcmd: [text]
            bootcmd: [text]
            mounts: [[text]]
            mount_default_fields: [text]
            """);

    /** The requested mount point of each device, in the order of the volumes. */
    private final Map<String, String> wanted;

    /** The parsed document, or null if the daemon cannot read it. */
    private final @Nullable Tree config;

    private VendorData(Map<String, String> wanted, @Nullable Tree config) {
        this.wanted = wanted;
        this.config = config;
    }

    /** Reads a spec as a host does. A recent one mounts a virtiofs share by its id. */
    public static VendorData of(MicrovmSpec spec, boolean recent) {
        Map<String, String> wanted = new LinkedHashMap<>();
        for (int i = 0; i < spec.additionalVolumes().size(); i++) {
            VolumeSpec volume = spec.additionalVolumes().get(i);
            String device = recent && volume.virtiofsPath().isPresent() ? volume.id() : "vd" + (char) ('b' + i);
            volume.mountPoint().filter(path -> !path.isEmpty()).ifPresent(path -> wanted.put(device, path));
        }
        String encoded = wanted.isEmpty() ? "" : spec.metadata().getOrDefault(GuestData.VENDOR_DATA, "");
        return new VendorData(
                wanted, GuestData.decode(encoded).flatMap(VendorData::read).orElse(null));
    }

    private static Optional<Tree> read(String text) {
        List<ParsedDocument> documents = Yaml.readAll(text);
        if (documents.isEmpty()) {
            return Optional.of(Tree.EMPTY);
        }
        return documents.get(0).value() instanceof Tree tree && fits(tree, SHAPE)
                ? Optional.of(tree)
                : Optional.empty();
    }

    private static boolean fits(@Nullable Object value, @Nullable Object shape) {
        if (value == null) {
            return true;
        }
        if (shape instanceof Tree fields) {
            return value instanceof Tree tree
                    && fields.keySet().stream().allMatch(key -> fits(tree.get(key), fields.get(key)));
        }
        if (shape instanceof List<?> example) {
            return value instanceof List<?> items && items.stream().allMatch(item -> fits(item, example.get(0)));
        }
        return shape instanceof Boolean ? value instanceof Boolean : !(value instanceof Tree || value instanceof List);
    }

    boolean isUnreadable() {
        return config == null;
    }

    /** Tells whether the daemon's search for a mount point meets an entry without one, on which it crashes. */
    boolean crashesDaemon() {
        for (String path : wanted.values()) {
            if (givenMounts().stream().takeWhile(mount -> !isAt(mount, path)).anyMatch(mount -> mount.size() < 2)) {
                return true;
            }
        }
        return false;
    }

    /** Tells whether a mount point is still missing after the daemon's pass, as its device is mounted elsewhere. */
    boolean loopsForEver() {
        return !hasEveryMountPoint(completedMounts());
    }

    /** Tells whether the daemon rewrites the document and leaves out a setting that it does not know. */
    boolean losesSettings() {
        return config != null && !hasEveryMountPoint(givenMounts()) && !config.equals(known(config, SHAPE));
    }

    /** Returns the document that replaces the spec's, in base64, if the daemon writes one. */
    public Optional<String> rewritten() {
        if (config == null || hasEveryMountPoint(givenMounts())) {
            return Optional.empty();
        }
        Object kept = known(config.without(DEFAULT_FIELDS).with(MOUNTS, Tree.listOf(completedMounts())), SHAPE);
        return Optional.of(GuestData.encode("## template: jinja\n#cloud-config\n\n" + Yaml.write(kept) + DEFAULT_FIELDS
                + ": [None, None, auto, 'defaults,nofail', \"0\", \"2\"]\n"));
    }

    private static @Nullable Object known(@Nullable Object value, @Nullable Object shape) {
        if (value instanceof Tree tree && shape instanceof Tree fields) {
            Tree.Builder kept = Tree.builder();
            fields.forEach((key, field) -> {
                if (tree.containsKey(key)) {
                    kept.put(key, known(tree.get(key), field));
                }
            });
            return kept.build();
        }
        return value instanceof List<?> items && shape instanceof List<?> example
                ? items.stream().map(item -> known(item, example.get(0))).toList()
                : value;
    }

    private List<List<String>> givenMounts() {
        List<List<String>> mounts = new ArrayList<>();
        for (Object entry : Objects.requireNonNullElse(config, Tree.EMPTY).list(MOUNTS)) {
            mounts.add(
                    entry instanceof List<?> fields
                            ? fields.stream()
                                    .map(field -> Objects.toString(field, ""))
                                    .toList()
                            : List.of());
        }
        return mounts;
    }

    private List<List<String>> completedMounts() {
        List<List<String>> mounts = givenMounts();
        wanted.forEach((device, path) -> {
            if (mounts.stream().noneMatch(mount -> mount.indexOf(device) == 0)) {
                mounts.add(List.of(device, path));
            }
        });
        return mounts;
    }

    private boolean hasEveryMountPoint(List<List<String>> mounts) {
        return wanted.values().stream().allMatch(path -> mounts.stream().anyMatch(mount -> isAt(mount, path)));
    }

    private static boolean isAt(List<String> mount, String path) {
        return mount.size() > 1 && mount.get(1).equals(path);
    }
}
