package dev.microvm.sdk.testing.client;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.function.BiConsumer;

/** A user's program that makes one call and ends. It is loaded with the last release's jars, so it uses only their API. */
public final class ReleasedProgram implements BiConsumer<String, String> {
    static final Upgrade UPGRADE = Upgrade.of("v1.34.1", "registry.example/node:1.34.1");

    static final ClusterBlueprint FIRST = ClusterBlueprint.builder()
            .name("lab")
            .namespace("team")
            .kubernetesVersion("v1.33.4")
            .controlPlaneEndpoint("192.0.2.25")
            .addHost(HostAccess.ofPlaintext("host-a.example:9090").withToken("token"))
            .machine(MachineProfile.builder()
                    .rootImage("registry.example/node:1.33.4")
                    .kernelImage("registry.example/kernel:6.1")
                    .build())
            .addWorkerPool("general", 2)
            .addWorkerPool("spare", 1)
            .addAddon(Addon.of("cni", Manifests.parse("{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: cni}}")))
            .build();

    static final ClusterBlueprint NEWER = FIRST.withKubernetesVersion(UPGRADE.kubernetesVersion())
            .withMachine(FIRST.machine().withRootImage(UPGRADE.rootImage()));

    @Override
    public void accept(String kubeconfig, String call) {
        try (MicrovmClient client =
                MicrovmClient.builder().kubeconfigText(kubeconfig).build()) {
            Clusters clusters = client.clusters().inNamespace("team");
            switch (call) {
                case "create" -> clusters.apply(FIRST);
                case "apply newer" -> clusters.apply(NEWER);
                case "upgrade" -> clusters.named("lab").upgrade(UPGRADE);
                case "delete" -> clusters.named("lab").delete();
                default -> throw new IllegalArgumentException(call);
            }
        }
    }
}
