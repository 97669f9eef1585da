package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.infra.v1alpha1.ContainerFileSource;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.infra.v1alpha1.SshPublicKey;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** The provider's mapping from a MicrovmMachine to what it asks a host for, with its quirks. */
public final class MachineSpecs {
    private static final String RESOLVER_LINK = "ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf";

    private MachineSpecs() {}

    /**
     * Returns the problems of the part of the request that a machine decides. The provider makes a MAC address for each
     * interface that has none. Fixed ones stand in for those here, since they count towards the kernel's command line.
     */
    public static List<HostProblem> problems(MicrovmSpec spec, Optional<VmProvider> defaultProvider) {
        return HostRules.check(Macs.fillIn(spec, new SplittableRandom(0)), defaultProvider);
    }

    /** Returns the part of the request that the machine alone decides. */
    public static MicrovmSpec of(MicrovmMachine machine) {
        return of(machine.name(), machine.namespace(), machine.spec());
    }

    /** Returns the same for a machine that does not exist yet, such as one that a template describes. */
    public static MicrovmSpec of(String name, String namespace, MicrovmMachineSpec machine) {
        return MicrovmSpec.builder()
                .id(name)
                .namespace(namespace)
                .labels(machine.labels())
                .provider(given(machine.provider()).map(VmProvider::of))
                // The provider truncates both numbers to 32 bits.
                .vcpu(machine.vcpu().orElse(0L).intValue())
                .memoryMb(machine.memoryMb().orElse(0L).intValue())
                .kernel(KernelSpec.of(
                                machine.kernel()
                                        .flatMap(ContainerFileSource::image)
                                        .orElse(""),
                                machine.kernel()
                                        .flatMap(ContainerFileSource::filename)
                                        .orElse(""))
                        .withCmdline(machine.kernelCmdline()))
                .initrd(machine.initrd()
                        .map(initrd -> InitrdSpec.of(
                                initrd.image().orElse(""), initrd.filename().orElse(""))))
                .rootVolume(rootVolume(
                        machine.rootVolume().orElseGet(() -> Volume.builder().build())))
                .additionalVolumes(machine.volumes().stream()
                        .map(MachineSpecs::additionalVolume)
                        .toList())
                .networkInterfaces(machine.networkInterfaces().stream()
                        .map(MachineSpecs::networkInterface)
                        .toList())
                .build();
    }

    /**
     * Returns the whole request, with cloud-init's documents and a new MAC address for each interface that has none.
     *
     * @param clusterKeys the MicrovmCluster's SSH keys, which a machine's own replace
     * @param endpoint the host that was chosen
     * @param bootstrapData the decoded {@code value} of the Machine's bootstrap Secret
     */
    public static MicrovmSpec forCreate(
            MicrovmMachine machine,
            String clusterName,
            List<SshPublicKey> clusterKeys,
            String endpoint,
            String bootstrapData) {
        MicrovmSpec spec = Macs.fillIn(of(machine), ThreadLocalRandom.current());
        Map<String, String> labels = new LinkedHashMap<>(spec.labels());
        labels.put("cluster-name", clusterName);
        List<SshPublicKey> keys = machine.spec().sshPublicKeys().isEmpty()
                ? clusterKeys
                : machine.spec().sshPublicKeys();
        Tree instance = Tree.of("local_hostname", machine.name(), "platform", "liquid_metal", "vm_host", endpoint);
        return spec.toBuilder()
                .labels(labels)
                .putMetadata(GuestData.USER_DATA, GuestData.encode(bootstrapData))
                .putMetadata(GuestData.VENDOR_DATA, GuestData.encode(vendorData(machine.name(), keys)))
                .putMetadata(GuestData.META_DATA, GuestData.encode(Yaml.write(instance)))
                .build();
    }

    /** Turns the path of a field in a {@link MicrovmSpec} into the path of its source under a machine's {@code spec}. */
    public static String machineField(String specField) {
        // The id has no field in the machine's spec. It can be too long only for one hypervisor, so report that field.
        return specField.equals("id")
                ? "provider"
                : specField
                        .replace("additionalVolumes", "volumes")
                        .replace("kernel.cmdline", "kernelCmdline")
                        .replace(".deviceId", ".guestDeviceName")
                        .replace(".staticAddress.address", ".address");
    }

    /** Maps the root volume. The provider sends even an empty image, and drops the mount point and virtiofs path. */
    private static VolumeSpec rootVolume(Volume volume) {
        return VolumeSpec.ofImage(volume.id().orElse(""), volume.image().orElse(""))
                .withReadOnly(volume.readOnly().orElse(false));
    }

    private static VolumeSpec additionalVolume(Volume volume) {
        return VolumeSpec.builder()
                .id(volume.id().orElse(""))
                .readOnly(volume.readOnly().orElse(false))
                .image(given(volume.image()))
                .virtiofsPath(given(volume.virtiofsPath()))
                .mountPoint(given(volume.mountPoint()))
                .build();
    }

    private static InterfaceSpec networkInterface(NetworkInterface nic) {
        return InterfaceSpec.builder()
                .deviceId(nic.guestDeviceName().orElse(""))
                .type(nic.type().equals(Optional.of(InterfaceType.TAP)) ? DeviceType.TAP : DeviceType.MACVTAP)
                .guestMac(given(nic.guestMac()))
                .staticAddress(given(nic.address()).map(StaticAddress::of))
                .build();
    }

    private static String vendorData(String hostname, List<SshPublicKey> keys) {
        return GuestData.cloudConfig(Tree.builder()
                .put("hostname", hostname)
                .putUnlessEmpty(
                        "users",
                        keys.stream()
                                .map(key -> Tree.of(
                                        "name", key.user().orElse(""), "ssh_authorized_keys", key.authorizedKeys()))
                                .toList())
                .put("final_message", "The microVM booted in $UPTIME seconds")
                .put("bootcmd", List.of(RESOLVER_LINK))
                .build());
    }

    /** Drops an empty string, because Go does not distinguish it from an absent one. */
    private static Optional<String> given(Optional<String> text) {
        return text.filter(value -> !value.isEmpty());
    }
}
