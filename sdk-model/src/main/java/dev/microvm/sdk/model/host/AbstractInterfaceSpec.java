package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import org.immutables.value.Value;

/** A network interface of a microVM. */
@Value.Immutable
@ValueStyle
abstract class AbstractInterfaceSpec {
    /** Returns an interface on the host's bridge that gets its address by DHCP. */
    public static InterfaceSpec tap(String deviceId) {
        return InterfaceSpec.builder().deviceId(deviceId).build();
    }

    /** Returns the name in the guest, such as {@code eth1}. Firecracker needs {@code eth0} for cloud-init's metadata. */
    public abstract String deviceId();

    /** Returns the kind of device on the host. The default is {@link DeviceType#TAP}, which every provider has. */
    @Value.Default
    public DeviceType type() {
        return DeviceType.TAP;
    }

    /** Returns the MAC address in the guest. Without one, the client chooses a random one for each microVM. */
    public abstract Optional<String> guestMac();

    /** Returns the address to use in place of DHCP. */
    public abstract Optional<StaticAddress> staticAddress();

    /** Returns the bridge to join in place of the host's default. A spec that is read back has none. */
    public abstract Optional<String> bridge();
}
