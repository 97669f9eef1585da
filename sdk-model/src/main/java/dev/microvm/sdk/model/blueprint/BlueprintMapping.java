package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.ContainerFileSource;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.infra.v1alpha1.SshPublicKey;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument.AddonEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument.HostEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument.MachineEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument.PatchEntry;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument.PoolEntry;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts between a blueprint and its form in a file. Defaults are written out, so that a file keeps its meaning. */
final class BlueprintMapping {
    private BlueprintMapping() {}

    static BlueprintDocument toDocument(ClusterBlueprint blueprint) {
        Credentials credentials = new Credentials(blueprint);
        return new BlueprintDocument(
                BlueprintDocument.API_VERSION,
                BlueprintDocument.KIND,
                blueprint.name(),
                blueprint.namespace().orElse(null),
                blueprint.labels(),
                blueprint.kubernetesVersion(),
                blueprint.controlPlaneEndpoint(),
                blueprint.externalLoadBalancer(),
                blueprint.kubeVipImage(),
                blueprint.kubeVipInterface().orElse(null),
                each(blueprint.hosts(), host -> new HostEntry(host.endpoint(), host.controlPlaneAllowed())),
                credentials.tokenSecret().orElse(null),
                credentials.tlsSecret().orElse(null),
                // The provider ignores a proxy's user and password, so nothing is lost with them.
                credentials
                        .proxy()
                        .map(url -> url.replaceFirst("^(\\w+://)?.*@", "$1"))
                        .orElse(null),
                each(blueprint.sshKeys(), key -> Tree.from(key.toTree())),
                blueprint.podCidrs(),
                blueprint.serviceCidrs(),
                toEntry(blueprint.machine()),
                blueprint.controlPlaneReplicas(),
                each(blueprint.workerPools(), BlueprintMapping::toEntry),
                each(blueprint.addons(), addon -> new AddonEntry(addon.name(), addon.yaml())),
                each(
                        blueprint.patches(),
                        patch -> new PatchEntry(patch.kind(), patch.name(), Tree.from(patch.changes()))));
    }

    static ClusterBlueprint toBlueprint(BlueprintDocument file) {
        ClusterBlueprint.Builder blueprint = ClusterBlueprint.builder()
                .name(file.name())
                .labels(file.labels())
                .kubernetesVersion(file.kubernetesVersion())
                .controlPlaneEndpoint(file.controlPlaneEndpoint())
                .hosts(each(file.hosts(), BlueprintMapping::toHost))
                .sshKeys(each(file.sshKeys(), SshPublicKey::fromTree))
                .podCidrs(file.podCidrs())
                .serviceCidrs(file.serviceCidrs())
                .machine(toProfile(file.machine()))
                .workerPools(each(file.workerPools(), BlueprintMapping::toPool))
                .addons(each(
                        file.addons(),
                        addon -> Addon.builder()
                                .name(addon.name())
                                .yaml(addon.yaml())
                                .build()))
                .patches(each(file.patches(), patch -> ObjectPatch.of(patch.kind(), patch.name(), patch.changes())));
        given(file.namespace(), blueprint::namespace);
        given(file.externalLoadBalancer(), blueprint::externalLoadBalancer);
        given(file.kubeVipImage(), blueprint::kubeVipImage);
        given(file.kubeVipInterface(), blueprint::kubeVipInterface);
        given(file.tokenSecret(), blueprint::tokenSecret);
        given(file.tlsSecret(), blueprint::tlsSecret);
        given(file.proxy(), blueprint::proxy);
        given(file.controlPlaneReplicas(), blueprint::controlPlaneReplicas);
        return blueprint.build();
    }

    private static Host toHost(HostEntry entry) {
        Host.Builder host = Host.builder().endpoint(entry.endpoint());
        given(entry.controlPlaneAllowed(), host::controlPlaneAllowed);
        return host.build();
    }

    private static PoolEntry toEntry(WorkerPool pool) {
        return new PoolEntry(
                pool.name(),
                pool.replicas(),
                pool.machine().map(BlueprintMapping::toEntry).orElse(null),
                pool.host().orElse(null));
    }

    private static WorkerPool toPool(PoolEntry entry) {
        return WorkerPool.of(entry.name(), entry.replicas())
                .withMachine(Optional.ofNullable(entry.machine()).map(BlueprintMapping::toProfile))
                .withHost(Optional.ofNullable(entry.host()));
    }

    private static MachineEntry toEntry(MachineProfile profile) {
        return new MachineEntry(
                profile.rootImage(),
                profile.kernelImage(),
                profile.kernelFile(),
                profile.kernelCmdline(),
                profile.initrd().map(initrd -> Tree.from(initrd.toTree())).orElse(null),
                profile.vcpu(),
                profile.memoryMb(),
                profile.provider().map(VmProvider::value).orElse(null),
                each(profile.volumes(), volume -> Tree.from(volume.toTree())),
                each(profile.networkInterfaces(), nic -> Tree.from(nic.toTree())));
    }

    private static MachineProfile toProfile(MachineEntry entry) {
        MachineProfile.Builder profile = MachineProfile.builder()
                .rootImage(entry.rootImage())
                .kernelImage(entry.kernelImage())
                .kernelCmdline(entry.kernelCmdline())
                .initrd(Optional.ofNullable(entry.initrd()).map(ContainerFileSource::fromTree))
                .provider(Optional.ofNullable(entry.provider()).map(VmProvider::of))
                .volumes(each(entry.volumes(), Volume::fromTree))
                .networkInterfaces(each(entry.networkInterfaces(), NetworkInterface::fromTree));
        given(entry.kernelFile(), profile::kernelFile);
        given(entry.vcpu(), profile::vcpu);
        given(entry.memoryMb(), profile::memoryMb);
        return profile.build();
    }

    private static <A, B> List<B> each(List<A> items, Function<A, B> convert) {
        return items.stream().map(convert).toList();
    }

    private static <T> void given(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
