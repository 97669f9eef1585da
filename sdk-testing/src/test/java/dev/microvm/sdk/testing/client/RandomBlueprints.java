package dev.microvm.sdk.testing.client;

import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.Labs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Makes the edits to a blueprint that a team would make over the years. */
final class RandomBlueprints {
    static final List<String> HOSTS = List.of("host-a", "host-b", "host-c");
    static final String SSH_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f";
    static final String LABEL = "team";
    static final String MISSING_KERNEL = "registry.example/missing:6.1.102";
    static final ClusterBlueprint FIRST = Labs.at("v1.31.0", Blueprints.withTokens(Labs.SMALL, "!", "host-a", "host-b"))
            .withWorkerPools(WorkerPool.of("general", 2));

    private static final Addon LOGS =
            Addon.of("logs", Manifests.parse("{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs}}"));
    private static final int NEWEST_MINOR = 34;

    private final Random random;
    private int names;

    RandomBlueprints(Random random) {
        this.random = random;
    }

    /** Returns a blueprint with any one edit but a new version. */
    ClusterBlueprint edited(ClusterBlueprint old) {
        return switch (random.nextInt(12)) {
            case 0 -> withPool(old, pool -> pool.withReplicas(random.nextInt(4)));
            case 1 -> withPoolRenamed(old);
            case 2 -> withPoolAddedOrRemoved(old);
            case 3 -> old.withMachine(resized(old.machine()));
            case 4 -> old.withControlPlaneReplicas(old.controlPlaneReplicas() == 1 ? 3 : 1);
            case 5 -> withOtherHosts(old);
            case 6 -> withOtherHosts(old).withControlPlaneReplicas(3);
            case 7 ->
                old.sshKeys().isEmpty()
                        ? old.toBuilder().addSshKey("root", SSH_KEY).build()
                        : old.withSshKeys();
            case 8 -> old.withLabels(old.labels().isEmpty() ? Map.of(LABEL, "edge") : Map.of());
            case 9 ->
                old.addons().size() == 1 ? old.toBuilder().addAddon(LOGS).build() : old.withAddons(FIRST.addons());
            case 10 ->
                old.patches().isEmpty()
                        ? Labs.patched(
                                old,
                                Kind.CONTROL_PLANE,
                                "lab-control-plane",
                                "kubeadmConfigSpec: {clusterConfiguration: {apiServer: {certSANs: [api.example]}}}")
                        : old.withPatches();
            default ->
                withPool(
                        old,
                        pool -> pool.withHost(Optional.of(pick(old.hosts()).endpoint())
                                .filter(unused -> pool.host().isEmpty())));
        };
    }

    ClusterBlueprint upgraded(ClusterBlueprint old) {
        KubernetesVersion from =
                KubernetesVersion.parse(old.kubernetesVersion()).orElseThrow();
        long minor = from.minor() < NEWEST_MINOR && random.nextBoolean() ? from.minor() + 1 : from.minor();
        return Labs.at("v1." + minor + "." + ++names, old);
    }

    ClusterBlueprint withPoolRenamed(ClusterBlueprint old) {
        return withPool(old, pool -> pool.withName(newName()));
    }

    static ClusterBlueprint withMissingImage(ClusterBlueprint old) {
        return old.withMachine(old.machine().withKernelImage(MISSING_KERNEL));
    }

    <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private ClusterBlueprint withPool(ClusterBlueprint old, UnaryOperator<WorkerPool> edit) {
        List<WorkerPool> pools = new ArrayList<>(old.workerPools());
        int index = random.nextInt(pools.size());
        pools.set(index, edit.apply(pools.get(index)));
        return old.withWorkerPools(pools);
    }

    private ClusterBlueprint withPoolAddedOrRemoved(ClusterBlueprint old) {
        List<WorkerPool> pools = old.workerPools();
        return pools.size() == 1
                ? old.withWorkerPools(pools.get(0), WorkerPool.of(newName(), 1))
                : old.withWorkerPools(pick(pools));
    }

    ClusterBlueprint withOtherHosts(ClusterBlueprint old) {
        String left = pick(HOSTS);
        ClusterBlueprint unpinned = old.withWorkerPools(old.workerPools().stream()
                .map(pool -> pool.withHost(pool.host().filter(host -> !host.startsWith(left))))
                .toList());
        return Blueprints.withTokens(
                unpinned, "!", HOSTS.stream().filter(host -> !host.equals(left)).toArray(String[]::new));
    }

    private static MachineProfile resized(MachineProfile profile) {
        return profile.withVcpu(profile.vcpu() == 2 ? 4 : 2);
    }

    private String newName() {
        return "pool" + ++names;
    }
}
