package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.ContainerFileSource;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** The images, size and devices of a node's microVM. Each image name includes its registry and tag. */
@Value.Immutable
@ValueStyle
abstract class AbstractMachineProfile {
    /** Returns the image of the root file system, which holds the Kubernetes binaries. */
    public abstract String rootImage();

    /** Returns the image that holds the kernel. */
    public abstract String kernelImage();

    /** Returns the kernel's path in its image. The default is {@code boot/vmlinux}. */
    @Value.Default
    public String kernelFile() {
        return "boot/vmlinux";
    }

    /** Returns arguments to add to the kernel's command line. */
    public abstract Map<String, String> kernelCmdline();

    /** Returns the initial RAM disk. */
    public abstract Optional<ContainerFileSource> initrd();

    /** Returns the number of virtual CPUs. The default is 2, the minimum for a control plane. */
    @Value.Default
    public int vcpu() {
        return 2;
    }

    /** Returns the memory in mebibytes. The default is 2048. */
    @Value.Default
    public int memoryMb() {
        return 2048;
    }

    /** Returns the hypervisor. Without it, each host uses its default. */
    public abstract Optional<VmProvider> provider();

    /** Returns the disks other than the root volume, such as one with the kernel's modules. */
    public abstract List<Volume> volumes();

    /** Returns the network devices. If there are none, {@code eth1} is rendered as a {@code tap} that uses DHCP. */
    public abstract List<NetworkInterface> networkInterfaces();
}
