package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The location on the host of a microVM's volume, kernel or initrd. */
@Value.Immutable
@ValueStyle
abstract class AbstractMount {
    /** Returns the path on the host. */
    public abstract String source();

    /** Tells whether the path is a block device and not a directory. */
    public abstract boolean blockDevice();
}
