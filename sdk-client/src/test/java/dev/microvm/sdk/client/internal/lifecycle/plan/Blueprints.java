package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.stream.Stream;

/** The blueprint that the tables begin with, and variations on it. */
final class Blueprints {
    static final String HOST_A = "host-a.example:9090";
    static final String HOST_B = "host-b.example:9090";
    static final String HOST_C = "host-c.example:9090";

    /** One control-plane machine and two workers at v1.33.4, on the first two hosts. */
    static final ClusterBlueprint LAB = ClusterBlueprint.builder()
            .name("lab")
            .namespace(Lab.NAMESPACE)
            .kubernetesVersion("v1.33.4")
            .controlPlaneEndpoint("192.0.2.25")
            .addHost(HOST_A)
            .addHost(HOST_B)
            .machine(MachineProfile.builder()
                    .rootImage(image("v1.33.4"))
                    .kernelImage("registry.example/kernel:6.1.102")
                    .build())
            .addWorkerPool("general", 2)
            .build();

    static final ClusterBlueprint NEWER = at("v1.34.1");
    static final ClusterBlueprint BIGGER = LAB.withMachine(LAB.machine().withVcpu(8));
    static final ClusterBlueprint RENAMED = pool("next", 2);
    static final ClusterBlueprint WITHOUT_HOST_A = LAB.withHosts(Host.of(HOST_B));
    static final ClusterBlueprint WITH_SANS = kubeadm("clusterConfiguration: {apiServer: {certSANs: [api.example]}}");
    static final Upgrade UPGRADE = upgrade("v1.34.1");

    private Blueprints() {}

    static ClusterBlueprint at(String version) {
        return LAB.withKubernetesVersion(version).withMachine(LAB.machine().withRootImage(image(version)));
    }

    static Upgrade upgrade(String version) {
        return Upgrade.of(version, image(version));
    }

    static ClusterBlueprint pool(String name, int replicas) {
        return LAB.withWorkerPools(WorkerPool.of(name, replicas));
    }

    static ClusterBlueprint withTokens(String... endpoints) {
        return LAB.withHosts(Stream.of(endpoints)
                .map(endpoint -> Host.of(HostAccess.ofPlaintext(endpoint).withToken("t")))
                .toList());
    }

    static ClusterBlueprint kubeadm(String yaml) {
        return patched(LAB, Kind.CONTROL_PLANE, Lab.LEADERS, "spec: {kubeadmConfigSpec: {" + yaml + "}}");
    }

    static ClusterBlueprint patched(ClusterBlueprint blueprint, Kind kind, String name, String yaml) {
        return blueprint.toBuilder()
                .addPatch(ObjectPatch.of(kind.kind(), name, Yaml.readTree(yaml)))
                .build();
    }

    /** Returns the manifests with one more object. */
    static Manifests plus(Manifests manifests, String yaml) {
        return Manifests.of(Stream.concat(manifests.resources().stream(), Manifests.parse(yaml).resources().stream())
                .toList());
    }

    private static String image(String version) {
        return "registry.example/node:" + version.substring(1);
    }
}
