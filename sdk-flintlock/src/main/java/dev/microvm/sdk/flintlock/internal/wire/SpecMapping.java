package dev.microvm.sdk.flintlock.internal.wire;

import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.util.Optional;
import java.util.OptionalInt;

/** Converts between a {@link MicrovmSpec} and its message. */
public final class SpecMapping {
    /**
     * The metadata entry by which a client knows its own microVM after a lost reply. Metadata is the only free-form
     * part of a spec that hosts keep and return. Specs that are read back do not show the entry.
     */
    public static final String REQUEST_MARK = "sdk-request-id";

    private SpecMapping() {}

    public static TypesProto.MicroVMSpec toProto(MicrovmSpec spec) {
        TypesProto.MicroVMSpec.Builder proto = TypesProto.MicroVMSpec.newBuilder()
                .setId(spec.id())
                .setNamespace(spec.namespace())
                .putAllLabels(spec.labels())
                .setVcpu(spec.vcpu())
                .setMemoryInMb(spec.memoryMb())
                .setKernel(TypesProto.Kernel.newBuilder()
                        .setImage(spec.kernel().image())
                        .setFilename(spec.kernel().filename())
                        .putAllCmdline(spec.kernel().cmdline())
                        .setAddNetworkConfig(spec.kernel().addNetworkConfig()))
                .putAllMetadata(spec.metadata())
                .setAllowGuestAgent(spec.allowGuestAgent());
        spec.provider().ifPresent(provider -> proto.setProvider(provider.value()));
        spec.cpuConfig()
                .ifPresent(cpu -> proto.setCpuConfig(TypesProto.CPUConfig.newBuilder()
                        .addAllFeaturesToEnable(cpu.featuresToEnable())
                        .addAllKvmCapabilitiesToDisable(cpu.kvmCapabilitiesToDisable())));
        spec.initrd()
                .ifPresent(initrd -> proto.setInitrd(
                        TypesProto.Initrd.newBuilder().setImage(initrd.image()).setFilename(initrd.filename())));
        spec.rootVolume().ifPresent(volume -> proto.setRootVolume(volume(volume)));
        spec.additionalVolumes().forEach(volume -> proto.addAdditionalVolumes(volume(volume)));
        spec.networkInterfaces().forEach(nic -> proto.addInterfaces(networkInterface(nic)));
        return proto.build();
    }

    /**
     * Converts a message as a host reads it: an unset field gets protobuf's zero value or the host's default, not the
     * SDK's default.
     */
    public static MicrovmSpec fromProto(TypesProto.MicroVMSpec proto) {
        TypesProto.Kernel kernel = proto.getKernel();
        MicrovmSpec.Builder spec = MicrovmSpec.builder()
                .id(proto.getId())
                .labels(proto.getLabelsMap())
                .provider(text(proto.getProvider()).map(VmProvider::of))
                .kernel(KernelSpec.builder()
                        .image(kernel.getImage())
                        .filename(kernel.getFilename())
                        .cmdline(kernel.getCmdlineMap())
                        .addNetworkConfig(kernel.getAddNetworkConfig())
                        .build())
                .allowGuestAgent(proto.getAllowGuestAgent());
        text(proto.getNamespace()).ifPresent(spec::namespace);
        number(proto.getVcpu()).ifPresent(spec::vcpu);
        number(proto.getMemoryInMb()).ifPresent(spec::memoryMb);
        if (proto.hasCpuConfig()) {
            spec.cpuConfig(CpuConfig.builder()
                    .featuresToEnable(proto.getCpuConfig().getFeaturesToEnableList())
                    .kvmCapabilitiesToDisable(proto.getCpuConfig().getKvmCapabilitiesToDisableList())
                    .build());
        }
        if (proto.hasInitrd()) {
            spec.initrd(InitrdSpec.of(
                    proto.getInitrd().getImage(), proto.getInitrd().getFilename()));
        }
        if (proto.hasRootVolume()) {
            spec.rootVolume(volume(proto.getRootVolume()));
        }
        proto.getAdditionalVolumesList().forEach(volume -> spec.addAdditionalVolume(volume(volume)));
        proto.getInterfacesList().forEach(nic -> spec.addNetworkInterface(networkInterface(nic)));
        proto.getMetadataMap().forEach((name, value) -> {
            if (!name.equals(REQUEST_MARK)) {
                spec.putMetadata(name, value);
            }
        });
        return spec.build();
    }

    /** Reads a string field in which empty means absent. */
    public static Optional<String> text(String value) {
        return value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    private static OptionalInt number(int value) {
        return value == 0 ? OptionalInt.empty() : OptionalInt.of(value);
    }

    private static TypesProto.Volume volume(VolumeSpec volume) {
        TypesProto.VolumeSource.Builder source = TypesProto.VolumeSource.newBuilder();
        volume.image().ifPresent(source::setContainerSource);
        volume.virtiofsPath().ifPresent(source::setVirtiofsSource);
        TypesProto.Volume.Builder proto = TypesProto.Volume.newBuilder()
                .setId(volume.id())
                .setIsReadOnly(volume.readOnly())
                .setSource(source);
        volume.mountPoint().ifPresent(proto::setMountPoint);
        volume.partitionId().ifPresent(proto::setPartitionId);
        volume.sizeMb().ifPresent(proto::setSizeInMb);
        return proto.build();
    }

    private static VolumeSpec volume(TypesProto.Volume proto) {
        VolumeSpec.Builder volume = VolumeSpec.builder()
                .id(proto.getId())
                .readOnly(proto.getIsReadOnly())
                .mountPoint(text(proto.getMountPoint()))
                .partitionId(text(proto.getPartitionId()))
                .sizeMb(number(proto.getSizeInMb()));
        if (proto.getSource().hasContainerSource()) {
            volume.image(proto.getSource().getContainerSource());
        }
        if (proto.getSource().hasVirtiofsSource()) {
            volume.virtiofsPath(proto.getSource().getVirtiofsSource());
        }
        return volume.build();
    }

    private static TypesProto.NetworkInterface networkInterface(InterfaceSpec nic) {
        TypesProto.NetworkInterface.Builder proto = TypesProto.NetworkInterface.newBuilder()
                .setDeviceId(nic.deviceId())
                .setType(
                        nic.type().equals(DeviceType.TAP)
                                ? TypesProto.NetworkInterface.IfaceType.TAP
                                : TypesProto.NetworkInterface.IfaceType.MACVTAP);
        nic.guestMac().ifPresent(proto::setGuestMac);
        nic.staticAddress().ifPresent(address -> {
            proto.getAddressBuilder().setAddress(address.address()).addAllNameservers(address.nameservers());
            address.gateway().ifPresent(proto.getAddressBuilder()::setGateway);
        });
        // Only this line creates an overrides message, so that none can be sent without a bridge.
        nic.bridge().ifPresent(bridge -> proto.getOverridesBuilder().setBridgeName(bridge));
        return proto.build();
    }

    private static InterfaceSpec networkInterface(TypesProto.NetworkInterface proto) {
        InterfaceSpec.Builder nic = InterfaceSpec.builder()
                .deviceId(proto.getDeviceId())
                .type(
                        switch (proto.getType()) {
                            case TAP -> DeviceType.TAP;
                            case MACVTAP -> DeviceType.MACVTAP;
                            case UNRECOGNIZED -> DeviceType.of(Integer.toString(proto.getTypeValue()));
                        })
                .guestMac(text(proto.getGuestMac()))
                .bridge(text(proto.getOverrides().getBridgeName()));
        if (proto.hasAddress()) {
            TypesProto.StaticAddress address = proto.getAddress();
            nic.staticAddress(StaticAddress.builder()
                    .address(address.getAddress())
                    .gateway(address.hasGateway() ? Optional.of(address.getGateway()) : Optional.empty())
                    .nameservers(address.getNameserversList())
                    .build());
        }
        return nic.build();
    }
}
