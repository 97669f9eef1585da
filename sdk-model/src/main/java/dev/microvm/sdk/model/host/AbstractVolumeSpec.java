package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** A disk of a microVM. Its content comes from either an OCI image or a directory on the host. */
@Value.Immutable
@ValueStyle
abstract class AbstractVolumeSpec {
    /** Returns a writable disk that starts as a copy of an image. */
    public static VolumeSpec ofImage(String id, String image) {
        return VolumeSpec.builder().id(id).image(image).build();
    }

    /** Returns the name, which no other volume of the microVM may have. */
    public abstract String id();

    /** Returns the image, with its registry and a tag or digest. */
    public abstract Optional<String> image();

    /** Returns the host's directory to share. Only one additional volume can have one, and only on Cloud Hypervisor. */
    public abstract Optional<String> virtiofsPath();

    /** Returns where cloud-init mounts an additional volume. Hosts up to v0.11.0 use it but do not return it. */
    public abstract Optional<String> mountPoint();

    /** Tells whether the volume is read-only in the guest. The default is false. Cloud Hypervisor ignores it. */
    @Value.Default
    public boolean readOnly() {
        return false;
    }

    /** Returns the partition to boot from, which hosts store and do not use. */
    public abstract Optional<String> partitionId();

    /** Returns the size in MiB, which hosts store and do not use. */
    public abstract OptionalInt sizeMb();
}
