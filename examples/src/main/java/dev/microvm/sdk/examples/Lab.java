package dev.microvm.sdk.examples;

import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.manifest.Manifests;

/** The cluster that the programs use when they are given none. Its addresses and images are made up. */
final class Lab {
    private static final String CNI = """
            apiVersion: apps/v1
            kind: DaemonSet
            metadata:
              name: example-cni
              namespace: kube-system
            """;

    private Lab() {}

    /** Returns 3 control-plane machines and 5 workers on 3 hosts. */
    static ClusterBlueprint blueprint() {
        return ClusterBlueprint.builder()
                .name("lab")
                .kubernetesVersion("v1.33.4")
                .controlPlaneEndpoint("192.0.2.25")
                .addHost("host-a.example:9090")
                .addHost("host-b.example:9090")
                .addHost("host-c.example:9090")
                .machine(MachineProfile.builder()
                        .rootImage("registry.example/node:1.33.4")
                        .kernelImage("registry.example/kernel:6.1.102")
                        .build())
                .controlPlaneReplicas(3)
                .addWorkerPool("general", 5)
                // A real cluster takes its network plugin's own manifests here, as in Manifests.read(file).
                .addAddon(Addon.of("cni", Manifests.parse(CNI)))
                .build();
    }
}
