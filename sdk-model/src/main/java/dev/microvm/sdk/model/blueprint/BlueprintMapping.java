package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.ClusterApiVersion;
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
import dev.microvm.sdk.model.internal.document.blueprintfile.SettingsEntries.AutoscalingEntry;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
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
                each(
                        blueprint.hosts(),
                        host -> new HostEntry(
                                host.endpoint(),
                                host.controlPlaneAllowed(),
                                boxed(host.vcpu()),
                                boxed(host.memoryMb()))),
                credentials.tokenSecret().orElse(null),
                credentials.tlsSecret().orElse(null),
                // The provider ignores a proxy's user and password, so removing them loses nothing.
                credentials
                        .proxy()
                        .map(url -> url.replaceFirst("^(\\w+://)?.*@", "$1"))
                        .orElse(null),
                each(blueprint.sshKeys(), key -> Tree.from(key.toTree())),
                blueprint.podCidrs(),
                blueprint.serviceCidrs(),
                toEntry(blueprint.machine()),
                blueprint.controlPlaneReplicas(),
                SettingsMapping.toEntry(blueprint.node()),
                SettingsMapping.toEntry(blueprint.controlPlane()),
                each(blueprint.workerPools(), BlueprintMapping::toEntry),
                each(blueprint.addons(), addon -> new AddonEntry(addon.name(), addon.yaml())),
                blueprint.extraObjects().orElse(null),
                each(blueprint.patches(), BlueprintMapping::toEntry));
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
                .patches(each(file.patches(), BlueprintMapping::toPatch))
                .node(SettingsMapping.toNode(file.node()));
        given(file.controlPlane(), entry -> blueprint.controlPlane(SettingsMapping.toControlPlane(entry)));
        given(file.extraObjects(), blueprint::extraObjects);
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
        given(entry.vcpu(), host::vcpu);
        given(entry.memoryMb(), host::memoryMb);
        return host.build();
    }

    static PatchEntry toEntry(ObjectPatch patch) {
        return new PatchEntry(
                patch.kind(),
                patch.name(),
                patch.clusterApi().map(ClusterApiVersion::value).orElse(null),
                Tree.from(patch.changes()));
    }

    static ObjectPatch toPatch(PatchEntry entry) {
        ObjectPatch patch = ObjectPatch.of(entry.kind(), entry.name(), entry.changes());
        return Optional.ofNullable(entry.clusterApi())
                .map(ClusterApiVersion::of)
                .map(patch::withClusterApi)
                .orElse(patch);
    }

    private static PoolEntry toEntry(WorkerPool pool) {
        return new PoolEntry(
                pool.name(),
                pool.replicas(),
                pool.machine().map(BlueprintMapping::toEntry).orElse(null),
                pool.host().orElse(null),
                SettingsMapping.toEntry(pool.node()),
                pool.autoscaling()
                        .map(bounds -> new AutoscalingEntry(bounds.min(), bounds.max()))
                        .orElse(null),
                pool.healthCheck().map(SettingsMapping::toEntry).orElse(null));
    }

    private static WorkerPool toPool(PoolEntry entry) {
        return WorkerPool.of(entry.name(), entry.replicas())
                .withMachine(Optional.ofNullable(entry.machine()).map(BlueprintMapping::toProfile))
                .withHost(Optional.ofNullable(entry.host()))
                .withNode(SettingsMapping.toNode(entry.node()))
                .withAutoscaling(Optional.ofNullable(entry.autoscaling())
                        .map(bounds -> Autoscaling.of(bounds.min(), bounds.max())))
                .withHealthCheck(Optional.ofNullable(entry.healthCheck()).map(SettingsMapping::toHealthCheck));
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

    private static @Nullable Integer boxed(OptionalInt number) {
        return number.isPresent() ? number.getAsInt() : null;
    }

    static <A, B> List<B> each(List<A> items, Function<A, B> convert) {
        return items.stream().map(convert).toList();
    }

    static <T> void given(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
