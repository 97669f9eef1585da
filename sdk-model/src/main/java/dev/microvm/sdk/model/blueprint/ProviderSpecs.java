package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.ContainerFileSource;
import dev.microvm.sdk.model.infra.v1alpha1.ControlPlaneEndpoint;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmClusterSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmHost;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmProxy;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.infra.v1alpha1.Placement;
import dev.microvm.sdk.model.infra.v1alpha1.StaticPool;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.List;

/** Turns the parts of a blueprint into the specs of the provider's kinds. */
final class ProviderSpecs {
    /** On Firecracker, {@code eth0} belongs to the metadata service and {@code macvtap} is refused. */
    static final NetworkInterface DEFAULT_INTERFACE = NetworkInterface.builder()
            .guestDeviceName("eth1")
            .type(InterfaceType.TAP)
            .build();

    private ProviderSpecs() {}

    static MicrovmClusterSpec cluster(ClusterBlueprint blueprint, Endpoint endpoint) {
        Credentials credentials = new Credentials(blueprint);
        StaticPool.Builder pool = StaticPool.builder().basicAuthSecret(credentials.tokenSecret());
        for (Host host : blueprint.hosts()) {
            pool.addHost(MicrovmHost.builder()
                    .endpoint(host.endpoint())
                    .controlplaneAllowed(host.controlPlaneAllowed())
                    .build());
        }
        return MicrovmClusterSpec.builder()
                .controlPlaneEndpoint(ControlPlaneEndpoint.builder()
                        .host(endpoint.host())
                        .port(endpoint.port())
                        .build())
                .placement(Placement.builder().staticPool(pool.build()).build())
                .tlsSecretRef(credentials.tlsSecret())
                .microvmProxy(credentials.proxy().map(MicrovmProxy.empty()::withEndpoint))
                .sshPublicKeys(blueprint.sshKeys())
                .build();
    }

    static Tree capacities(ClusterBlueprint blueprint) {
        Tree.Builder all = Tree.builder();
        for (Host host : blueprint.hosts()) {
            Tree.Builder capacity = Tree.builder();
            host.vcpu().ifPresent(vcpu -> capacity.put("vcpu", vcpu));
            host.memoryMb().ifPresent(memory -> capacity.put("memoryMb", memory));
            all.putUnlessEmpty(host.endpoint(), capacity.build());
        }
        return all.build();
    }

    /** Reverses {@link #machine} for the fields that a profile has. */
    static MachineProfile profile(MicrovmMachineSpec spec) {
        MachineProfile.Builder profile = MachineProfile.builder()
                .rootImage(spec.rootVolume().flatMap(Volume::image).orElse(""))
                .kernelImage(spec.kernel().flatMap(ContainerFileSource::image).orElse(""))
                .kernelCmdline(spec.kernelCmdline())
                .initrd(spec.initrd())
                .provider(spec.provider().filter(name -> !name.isEmpty()).map(VmProvider::of))
                .volumes(spec.volumes().stream()
                        .map(volume -> volume.withReadOnly(volume.readOnly().filter(is -> is)))
                        .toList())
                .networkInterfaces(
                        spec.networkInterfaces().equals(List.of(DEFAULT_INTERFACE))
                                ? List.of()
                                : spec.networkInterfaces());
        spec.kernel().flatMap(ContainerFileSource::filename).ifPresent(profile::kernelFile);
        spec.vcpu().ifPresent(vcpu -> profile.vcpu(vcpu.intValue()));
        spec.memoryMb().ifPresent(memory -> profile.memoryMb(memory.intValue()));
        return profile.build();
    }

    static MicrovmMachineSpec machine(MachineProfile profile) {
        return MicrovmMachineSpec.builder()
                .provider(profile.provider().map(VmProvider::value))
                .vcpu(profile.vcpu())
                .memoryMb(profile.memoryMb())
                .kernel(ContainerFileSource.builder()
                        .image(profile.kernelImage())
                        .filename(profile.kernelFile())
                        .build())
                .kernelCmdline(profile.kernelCmdline())
                .initrd(profile.initrd())
                .rootVolume(
                        Volume.builder().id("root").image(profile.rootImage()).build())
                .volumes(profile.volumes())
                .networkInterfaces(
                        profile.networkInterfaces().isEmpty()
                                ? List.of(DEFAULT_INTERFACE)
                                : profile.networkInterfaces())
                .build();
    }
}
