package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.DaemonText.fieldLine;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.BROKEN_GUEST;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.EXITS;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.FAILS;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rules for volumes. */
final class VolumeRules {
    private static final String ROOT = "rootVolume";
    private static final String ADDITIONAL = "AdditionalVolumes";
    private static final VolumeSpec BLANK = VolumeSpec.builder().id("").build();

    static final List<HostRule> FIELDS = List.of(
            HostRule.of("virtiofs-root", REFUSED, "The root volume is not a virtiofs share.", (spec, found) -> {
                if (spec.rootVolume().filter(VolumeRules::isShare).isPresent()) {
                    found.add(
                            ROOT + ".virtiofsPath",
                            "the root volume must come from an image",
                            fieldLine("RootVolume", "novirtiofs"));
                }
            }),
            HostRule.of(
                    "virtiofs-count",
                    REFUSED,
                    "At most one volume is a virtiofs share.",
                    (spec, found) -> shares(spec).keySet().stream()
                            .skip(1)
                            .forEach(path -> found.add(
                                    path + ".virtiofsPath",
                                    "only one volume can be a virtiofs share",
                                    fieldLine(ADDITIONAL, "onlyOneVirtioFS")))),
            HostRule.of(
                    "volume-two-sources",
                    REFUSED,
                    "No volume has both an image and a virtiofs path.",
                    (spec, found) -> shares(spec).forEach((path, volume) -> {
                        if (volume.image().isPresent()) {
                            found.add(
                                    path + ".virtiofsPath",
                                    "cannot be given together with an image; drop one",
                                    fieldLine(ADDITIONAL, "multipleVolSources"));
                        }
                    })),
            HostRule.of(
                            "virtiofs-read-only",
                            REFUSED,
                            "A virtiofs share is not read-only.",
                            (spec, found) -> shares(spec).forEach((path, volume) -> {
                                if (volume.readOnly()) {
                                    found.add(
                                            path + ".readOnly",
                                            "a virtiofs share cannot be read-only",
                                            fieldLine(ADDITIONAL, "noReadOnlyVirtioFS"));
                                }
                            }))
                    .onRecentHosts()
                    .provided(HostRule.RECENT),
            HostRule.of("root-volume-required", REFUSED, "A microVM has a root volume or an initrd.", (spec, found) -> {
                if (hasNothingToBoot(spec)) {
                    found.add(ROOT, "is required", fieldLine("root_volume", "volumeOrInitrdRequired"));
                }
            }));

    static final List<HostRule> LATER = List.of(
            HostRule.of("root-volume-source", EXITS, "There is a root volume with an image.", (spec, found) -> {
                VolumeSpec root = spec.rootVolume().orElse(BLANK);
                if (!hasNothingToBoot(spec) && !hasSource(root)) {
                    found.add(ROOT + ".image", "is required: the hypervisor exits when it has no root disk");
                }
            }),
            HostRule.of(
                    "volume-source",
                    FAILS,
                    "An additional volume has an image or a virtiofs path.",
                    (spec, found) -> additional(spec).forEach((path, volume) -> {
                        if (!hasSource(volume)) {
                            found.add(path, "needs an image or a virtiofsPath");
                        }
                    })),
            HostRule.of("volume-id-duplicate", BROKEN_GUEST, "No two volumes have one id.", (spec, found) -> {
                Set<String> seen = new HashSet<>();
                all(spec).forEach((path, volume) -> {
                    if (!seen.add(volume.id())) {
                        found.add(
                                path + ".id",
                                "an earlier volume also has the id \"" + volume.id()
                                        + "\", so both would share one disk");
                    }
                });
            }));

    private VolumeRules() {}

    /** Returns every volume by its path, the root first. */
    static Map<String, VolumeSpec> all(MicrovmSpec spec) {
        Map<String, VolumeSpec> volumes = new LinkedHashMap<>();
        spec.rootVolume().ifPresent(root -> volumes.put(ROOT, root));
        volumes.putAll(additional(spec));
        return volumes;
    }

    /** Returns the additional volumes that are virtiofs shares, by path. */
    static Map<String, VolumeSpec> shares(MicrovmSpec spec) {
        Map<String, VolumeSpec> volumes = additional(spec);
        volumes.values().removeIf(volume -> !isShare(volume));
        return volumes;
    }

    private static Map<String, VolumeSpec> additional(MicrovmSpec spec) {
        Map<String, VolumeSpec> volumes = new LinkedHashMap<>();
        spec.additionalVolumes().forEach(volume -> volumes.put("additionalVolumes[" + volumes.size() + "]", volume));
        return volumes;
    }

    private static boolean hasNothingToBoot(MicrovmSpec spec) {
        return spec.initrd().isEmpty() && spec.rootVolume().orElse(BLANK).equals(BLANK);
    }

    private static boolean hasSource(VolumeSpec volume) {
        return volume.image().isPresent() || isShare(volume);
    }

    private static boolean isShare(VolumeSpec volume) {
        return volume.virtiofsPath().isPresent();
    }
}
