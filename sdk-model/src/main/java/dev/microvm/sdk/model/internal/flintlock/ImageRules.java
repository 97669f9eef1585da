package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.FAILS;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rules for images that Create lets through and that cannot be pulled. */
public final class ImageRules {
    static final List<HostRule> RULES = List.of(
            HostRule.of(
                    "volume-image",
                    FAILS,
                    "A volume's image is a reference that containerd can parse.",
                    (spec, found) -> VolumeRules.all(spec)
                            .forEach((path, volume) -> volume.image()
                                    .filter(image -> ImageReference.parse(image).isEmpty())
                                    .ifPresent(image -> found.add(path + ".image", ImageReference.malformed(image))))),
            HostRule.of(
                    "image-tag",
                    FAILS,
                    "An image has a registry, a name, and a tag or digest.",
                    each(
                            image -> !image.hasVersion(),
                            "cannot be pulled: hosts imply neither a registry nor a tag; " + ImageReference.ADVICE)),
            HostRule.of(
                    "image-name",
                    FAILS,
                    "An image's name is in lower case, and its tag or digest is well formed.",
                    each(
                            image -> image.hasVersion() && !image.couldBeServed(),
                            "is on no registry: a name has lower-case letters and digits with '.', '_', '-' or '/' between them,"
                                    + " a tag has up to 128 letters, digits, '.', '_' or '-', and a digest is given in full")),
            HostRule.of(
                            "image-registry",
                            FAILS,
                            "An image begins with its registry.",
                            each(
                                    image -> image.hasVersion() && !image.hasPlausibleRegistry(),
                                    "names no registry, and hosts do not imply docker.io; " + ImageReference.ADVICE))
                    .provided("what precedes the first slash is not the name of a registry on the host's network"));

    private ImageRules() {}

    /** Returns every image that a host pulls for a spec, by the path of its field. */
    public static Map<String, String> images(MicrovmSpec spec) {
        Map<String, String> images = new LinkedHashMap<>();
        images.put("kernel.image", spec.kernel().image());
        spec.initrd().ifPresent(initrd -> images.put("initrd.image", initrd.image()));
        VolumeRules.all(spec)
                .forEach((path, volume) -> volume.image().ifPresent(image -> images.put(path + ".image", image)));
        return images;
    }

    private static HostRule.Check each(Predicate<ImageReference> isWrong, String message) {
        return (spec, found) -> images(spec).forEach((field, image) -> {
            if (ImageReference.parse(image).filter(isWrong).isPresent()) {
                found.add(field, "\"" + image + "\" " + message);
            }
        });
    }
}
