package dev.microvm.sdk.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.MachineProfile;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.time.Duration;
import java.util.List;

/** Clusters for tests, and short ways to put them on the fakes and look at them. */
public final class Labs {
    public static final Duration PATIENCE = Duration.ofSeconds(60);
    public static final String HOST_A = "host-a.example:9090";
    public static final String HOST_B = "host-b.example:9090";
    public static final String HOST_C = "host-c.example:9090";
    public static final MachineProfile PROFILE = MachineProfile.builder()
            .rootImage("registry.example/node:1.33.4")
            .kernelImage("registry.example/kernel:6.1.102")
            .build();

    /** One control-plane machine and one worker on one host, with a CNI. */
    public static final ClusterBlueprint SMALL = ClusterBlueprint.builder()
            .name("lab")
            .namespace("default")
            .kubernetesVersion("v1.33.4")
            .controlPlaneEndpoint("192.0.2.25")
            .addHost(HOST_A)
            .machine(PROFILE)
            .addWorkerPool("general", 1)
            .addAddon(Addon.of(
                    "cni", Manifests.parse("{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: flannel}}")))
            .build();

    /** Three control-plane machines and five workers on three hosts, with a CNI. */
    public static final ClusterBlueprint FULL = SMALL.withHosts(Host.of(HOST_A), Host.of(HOST_B), Host.of(HOST_C))
            .withControlPlaneReplicas(3)
            .withWorkerPools(WorkerPool.of("general", 5));

    /** A profile that Firecracker refuses and Cloud Hypervisor runs, and which leaves the choice to the host. */
    public static final MachineProfile MACVTAP = PROFILE.withNetworkInterfaces(NetworkInterface.builder()
            .guestDeviceName("eth1")
            .type(InterfaceType.MACVTAP)
            .build());

    private Labs() {}

    /** Returns a blueprint with one more patch, whose spec is given in YAML. */
    public static ClusterBlueprint patched(ClusterBlueprint blueprint, Kind kind, String name, String spec) {
        return blueprint.toBuilder()
                .addPatch(ObjectPatch.of(kind.kind(), name, Tree.of("spec", Yaml.readTree(spec))))
                .build();
    }

    public static String image(String version) {
        return "registry.example/node:" + version.substring(1);
    }

    /** Returns the blueprint for another version, with a root image to match. */
    public static ClusterBlueprint at(String version, ClusterBlueprint blueprint) {
        return blueprint
                .withKubernetesVersion(version)
                .withMachine(blueprint.machine().withRootImage(image(version)));
    }

    /** Writes every object at once and unvalidated, as kubectl would. */
    public static void write(FakeEnvironment fake, ClusterBlueprint blueprint) {
        for (Resource object : blueprint.render(layout(fake).version()).resources()) {
            resources(fake, Kind.named(object.kind()).orElseThrow())
                    .apply(
                            Unstructured.fromTree(object.toTree()),
                            WriteOptions.builder().force(true).build());
        }
    }

    /** Calls {@link #write}, and lets the controllers finish. */
    public static void settle(FakeEnvironment fake, ClusterBlueprint blueprint) {
        write(fake, blueprint);
        settle(fake);
    }

    public static void settle(FakeEnvironment fake) {
        fake.simulation().awaitIdle(PATIENCE);
    }

    public static Resources<Unstructured> resources(FakeEnvironment fake, Kind kind) {
        return fake.client().resources(kind.type(layout(fake)));
    }

    public static List<CapiObject> all(FakeEnvironment fake, Kind kind) {
        return resources(fake, kind).list().stream().map(CapiObject::of).toList();
    }

    public static CapiObject only(FakeEnvironment fake, Kind kind) {
        List<CapiObject> found = all(fake, kind);
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    public static List<CapiObject> workers(FakeEnvironment fake) {
        return all(fake, Kind.MACHINE).stream()
                .filter(machine -> !machine.isControlPlaneMachine())
                .toList();
    }

    public static List<CapiObject> leaders(FakeEnvironment fake) {
        return all(fake, Kind.MACHINE).stream()
                .filter(CapiObject::isControlPlaneMachine)
                .toList();
    }

    public static Layout layout(FakeEnvironment fake) {
        return Layout.served(fake.client().discovery()::versions).orElseThrow();
    }
}
