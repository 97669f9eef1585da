package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The initial RAM disk of a microVM, as a file in an OCI image. */
@Value.Immutable
@ValueStyle
abstract class AbstractInitrdSpec {
    /** Returns the RAM disk at a path in an image. */
    public static InitrdSpec of(String image, String filename) {
        return InitrdSpec.builder().image(image).filename(filename).build();
    }

    /** Returns the image, with its registry and a tag or digest. */
    public abstract String image();

    /** Returns the path of the RAM disk in the image. */
    public abstract String filename();
}
