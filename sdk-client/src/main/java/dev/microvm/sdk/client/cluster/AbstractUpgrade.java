package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import org.immutables.value.Value;

/**
 * A Kubernetes version to upgrade to, with the root images that contain it. Both are needed, because setting the
 * version does not install it.
 */
@ValueStyle
@Value.Immutable
abstract class AbstractUpgrade {
    /** Returns an upgrade that gives every machine the same image. */
    public static Upgrade of(String kubernetesVersion, String rootImage) {
        return Upgrade.builder()
                .kubernetesVersion(kubernetesVersion)
                .rootImage(rootImage)
                .build();
    }

    /** Returns the version, such as {@code v1.34.1}. */
    public abstract String kubernetesVersion();

    /** Returns the image for the control plane, and for each pool that has no entry in {@link #poolRootImages()}. */
    public abstract String rootImage();

    /** Returns the images of particular pools, by the name that {@link ClusterHandle#scale} takes. */
    public abstract Map<String, String> poolRootImages();
}
