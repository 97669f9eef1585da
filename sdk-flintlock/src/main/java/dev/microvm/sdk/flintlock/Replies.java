package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import java.time.Duration;
import java.util.Optional;

/** Turns a host's messages into values. */
final class Replies {
    private Replies() {}

    static Microvm microvm(TypesProto.MicroVM vm) {
        return Microvm.builder()
                .uid(vm.getSpec().getUid())
                .version(vm.getVersion())
                .spec(SpecMapping.fromProto(vm.getSpec()))
                .status(status(vm.getStatus()))
                .build();
    }

    private static MicrovmStatus status(TypesProto.MicroVMStatus proto) {
        MicrovmStatus.Builder status = MicrovmStatus.builder()
                .state(
                        switch (proto.getState()) {
                            case PENDING -> MicrovmState.PENDING;
                            case CREATED -> MicrovmState.CREATED;
                            case FAILED -> MicrovmState.FAILED;
                            case DELETING -> MicrovmState.DELETING;
                            case UNRECOGNIZED -> MicrovmState.of(Integer.toString(proto.getStateValue()));
                        })
                .retries(proto.getRetry())
                .kernelMount(mount(proto.getKernelMount()))
                .initrdMount(mount(proto.getInitrdMount()))
                .vsockPath(SpecMapping.text(proto.getVsockPath()));
        proto.getVolumesMap()
                .forEach((id, volume) -> mount(volume.getMount()).ifPresent(mount -> status.putVolume(id, mount)));
        proto.getNetworkInterfacesMap().forEach((id, nic) -> {
            // After a failed attempt, a host also lists the devices that it never created.
            if (!nic.getHostDeviceName().isEmpty()) {
                status.putNetworkInterface(
                        id,
                        HostDevice.builder()
                                .name(nic.getHostDeviceName())
                                .index(nic.getIndex())
                                .macAddress(nic.getMacAddress())
                                .build());
            }
        });
        return status.build();
    }

    private static Optional<Mount> mount(TypesProto.Mount mount) {
        return SpecMapping.text(mount.getSource())
                .map(source -> Mount.builder()
                        .source(source)
                        .blockDevice(mount.getType() == TypesProto.Mount.MountType.DEV)
                        .build());
    }

    static ServerInfo serverInfo(ApiProto.ServerInfoResponse info) {
        var uptime = info.getUptime();
        return ServerInfo.builder()
                .version(info.getVersion().getVersion())
                .buildDate(info.getVersion().getBuildDate())
                .commit(info.getVersion().getCommitHash())
                .uptime(Duration.ofSeconds(uptime.getSeconds(), uptime.getNanos()))
                .execEnabled(info.getExec().getEnabled())
                .execAddress(SpecMapping.text(info.getExec().getAddress()))
                .sshProxyEnabled(info.getSshProxy().getEnabled())
                .sshProxyAddress(SpecMapping.text(info.getSshProxy().getAddress()))
                .build();
    }
}
