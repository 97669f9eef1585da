package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** A microVM to create on a flintlock host. {@code toString()} leaves out the metadata, which holds secrets. */
@Value.Immutable
@ValueStyle
abstract class AbstractMicrovmSpec {
    /** Returns the name. A host does not keep names unique: it tells microVMs apart by the uid that it gives them. */
    public abstract String id();

    /** Returns the group that the microVM is listed under. The default is {@code default}. */
    @Value.Default
    public String namespace() {
        return "default";
    }

    /** Returns the labels. Hosts discard them, so a spec that is read back has none. */
    public abstract Map<String, String> labels();

    /** Returns the hypervisor. Without one the host's default applies. A spec that is read back has none. */
    public abstract Optional<VmProvider> provider();

    /** Returns the number of virtual processors, from 1 to 64. The default is 2. */
    @Value.Default
    public int vcpu() {
        return 2;
    }

    /** Returns the memory in MiB, from 1024 to 32768. The default is 1024. */
    @Value.Default
    public int memoryMb() {
        return 1024;
    }

    /** Returns the processor features to turn on or off. Hosts up to v0.11.0 ignore them. */
    public abstract Optional<CpuConfig> cpuConfig();

    /** Returns the kernel to boot. */
    public abstract KernelSpec kernel();

    /** Returns the initial RAM disk. Cloud Hypervisor ignores it. */
    public abstract Optional<InitrdSpec> initrd();

    /** Returns the disk to boot from. */
    public abstract Optional<VolumeSpec> rootVolume();

    /** Returns the further disks, which the guest sees as {@code vdb}, {@code vdc} and so on. */
    public abstract List<VolumeSpec> additionalVolumes();

    /** Returns the interfaces, of which a host needs at least one. Firecracker hosts put their own {@code eth0} first. */
    public abstract List<InterfaceSpec> networkInterfaces();

    /** Returns cloud-init's documents by name, such as {@code user-data}, each in base64. */
    @Value.Redacted
    public abstract Map<String, String> metadata();

    /** Tells whether commands and SSH tunnels may reach the agent in the guest. The default is false. */
    @Value.Default
    public boolean allowGuestAgent() {
        return false;
    }
}
