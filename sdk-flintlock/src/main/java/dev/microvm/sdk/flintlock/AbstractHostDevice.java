package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** The host's end of a microVM's network interface. */
@Value.Immutable
@ValueStyle
abstract class AbstractHostDevice {
    /** Returns the name of the link on the host. */
    public abstract String name();

    /** Returns the index of the link on the host. */
    public abstract int index();

    /** Returns the MAC address of the link on the host, which need not be the guest's. */
    public abstract String macAddress();
}
