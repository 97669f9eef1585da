package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** The state of a microVM, and the resources that its host has set up for it. */
@Value.Immutable
@ValueStyle
abstract class AbstractMicrovmStatus {
    /** Returns a status with only a state. */
    public static MicrovmStatus of(MicrovmState state) {
        return MicrovmStatus.builder().state(state).build();
    }

    /** Returns the microVM's lifecycle state. */
    public abstract MicrovmState state();

    /** Returns how many attempts in a row have failed. A host gives up when this passes 10. */
    @Value.Default
    public int retries() {
        return 0;
    }

    /** Returns where the host has put each volume, by the volume's id. */
    public abstract Map<String, Mount> volumes();

    /** Returns where the host has unpacked the kernel's image. */
    public abstract Optional<Mount> kernelMount();

    /** Returns where the host has unpacked the initrd's image. */
    public abstract Optional<Mount> initrdMount();

    /** Returns the device on the host behind each interface, by the interface's device id. */
    public abstract Map<String, HostDevice> networkInterfaces();

    /** Returns the socket on the host that leads to the guest agent, if the spec allows one. */
    public abstract Optional<String> vsockPath();
}
