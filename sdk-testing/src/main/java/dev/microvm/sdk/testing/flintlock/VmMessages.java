package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmStatus;
import dev.microvm.sdk.flintlock.Mount;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import java.util.Locale;
import java.util.stream.Stream;

/** Writes a microVM as the daemon does, which sets some optional fields even when they are empty. */
final class VmMessages {
    private VmMessages() {}

    // Setting a field to its own value makes it present.
    @SuppressWarnings("SelfSet")
    static TypesProto.MicroVM of(Microvm vm, String mark) {
        TypesProto.MicroVMSpec.Builder spec =
                SpecMapping.toProto(vm.spec()).toBuilder().setUid(vm.uid());
        if (!mark.isEmpty()) {
            spec.putMetadata(SpecMapping.REQUEST_MARK, mark);
        }
        spec.getInterfacesBuilderList().forEach(nic -> nic.setGuestMac(nic.getGuestMac()));
        Stream.concat(
                        Stream.ofNullable(spec.hasRootVolume() ? spec.getRootVolumeBuilder() : null),
                        spec.getAdditionalVolumesBuilderList().stream())
                .forEach(
                        volume -> volume.setPartitionId(volume.getPartitionId()).setSizeInMb(volume.getSizeInMb()));
        return TypesProto.MicroVM.newBuilder()
                .setVersion(vm.version())
                .setSpec(spec)
                .setStatus(status(vm.status()))
                .build();
    }

    private static TypesProto.MicroVMStatus status(MicrovmStatus status) {
        TypesProto.MicroVMStatus.Builder proto = TypesProto.MicroVMStatus.newBuilder()
                .setState(TypesProto.MicroVMStatus.MicroVMState.valueOf(
                        status.state().value().toUpperCase(Locale.ROOT)))
                .setRetry(status.retries())
                .setVsockPath(status.vsockPath().orElse(""));
        status.kernelMount().map(VmMessages::mount).ifPresent(proto::setKernelMount);
        status.initrdMount().map(VmMessages::mount).ifPresent(proto::setInitrdMount);
        status.volumes()
                .forEach((id, mount) -> proto.putVolumes(
                        id,
                        TypesProto.VolumeStatus.newBuilder()
                                .setMount(mount(mount))
                                .build()));
        status.networkInterfaces()
                .forEach((id, device) -> proto.putNetworkInterfaces(
                        id,
                        TypesProto.NetworkInterfaceStatus.newBuilder()
                                .setHostDeviceName(device.name())
                                .setIndex(device.index())
                                .setMacAddress(device.macAddress())
                                .build()));
        return proto.build();
    }

    private static TypesProto.Mount mount(Mount mount) {
        return TypesProto.Mount.newBuilder()
                .setSource(mount.source())
                .setType(mount.blockDevice() ? TypesProto.Mount.MountType.DEV : TypesProto.Mount.MountType.HOSTPATH)
                .build();
    }
}
