package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Autoscaling;
import dev.microvm.sdk.model.blueprint.ComponentMount;
import dev.microvm.sdk.model.blueprint.ControlPlaneSettings;
import dev.microvm.sdk.model.blueprint.HealthCheck;
import dev.microvm.sdk.model.blueprint.NodeFile;
import dev.microvm.sdk.model.blueprint.NodeSettings;
import dev.microvm.sdk.model.blueprint.NodeTaint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Boots a blueprint with every setting, and reads each back from a Node, a guest or the controllers. */
final class SettingsScenario {
    private static final String AWKWARD = " {{.Names}} {% if %} {# \"it's\" \\n $HOME";
    private static final String MIRROR = "https://mirror.invalid";

    /** The taints only prefer other Nodes, so that they keep no add-on from running. */
    private static final NodeSettings ALL_NODES = NodeSettings.builder()
            .putLabel("example.com/tier", "edge")
            .addTaint(NodeTaint.of("example.com/shared", "", "PreferNoSchedule"))
            .putKubeletArg("max-pods", "97")
            .addFile(NodeFile.of("/etc/accept/inline", AWKWARD)
                    .withPermissions("0640")
                    .withOwner("root:daemon"))
            .addFile(NodeFile.ofSecret("/etc/accept/secret", "accept-files", "text"))
            .addFile(NodeFile.ofSecret("/etc/accept/decoded", "accept-files", "encoded")
                    .withBase64(true))
            .addPreCommand("echo 'before {{.Names}}' >/etc/accept/commands")
            .addPostCommand("echo 'after {% raw %}' >>/etc/accept/commands")
            .putRegistryMirror("registry.invalid", MIRROR)
            .addNtpServer("time.invalid")
            .build();

    private static final ControlPlaneSettings CONTROL_PLANE = ControlPlaneSettings.builder()
            .node(NodeSettings.builder()
                    .putLabel("node-role.kubernetes.io/etcd", "")
                    .build())
            .addCertSan("api.accept.invalid")
            .putApiServerArg("audit-log-path", "/var/log/accept/{{audit}}.log")
            .putControllerManagerArg("terminated-pod-gc-threshold", "123")
            .putSchedulerArg("kube-api-burst", "124")
            .putEtcdArg("snapshot-count", "12500")
            .addMount(ComponentMount.of("apiServer", "/var/log/accept").withReadOnly(false))
            .addMount(ComponentMount.of("controllerManager", "/etc/accept"))
            .addMount(ComponentMount.of("scheduler", "/etc/accept").withMountPath("/accept"))
            .imageRepository("registry.k8s.io")
            .healthCheck(HealthCheck.empty())
            .build();

    private static final WorkerPool POOL = WorkerPool.of(Testbed.POOL, 1)
            .withNode(NodeSettings.builder()
                    .putLabel("node-role.kubernetes.io/gpu", "")
                    .addTaint(NodeTaint.of("example.com/gpu", "true", "PreferNoSchedule"))
                    .putKubeletArg("max-pods", "98")
                    .build())
            .withAutoscaling(Autoscaling.of(0, 3))
            .withHealthCheck(HealthCheck.empty());

    private SettingsScenario() {}

    static void run(Testbed bed) {
        GuestCommand inGuest = bed.settings().command(Settings.IN_GUEST);
        Unstructured files = Unstructured.of(ResourceTypes.SECRET, "accept-files")
                .with(
                        "stringData",
                        Map.of(
                                "text",
                                "from a Secret",
                                "encoded",
                                Base64.getEncoder().encodeToString(AWKWARD.getBytes(UTF_8))));
        ClusterHandle cluster = bed.recreate(plain -> plain.toBuilder()
                .node(ALL_NODES)
                .controlPlane(CONTROL_PLANE)
                .workerPools(List.of(POOL))
                .extraObjects(Manifests.of(files).toYaml())
                .build());
        MachineDescription leader =
                Scenarios.onlyMachine(cluster.describe().controlPlane().orElseThrow());
        MachineDescription worker = Scenarios.worker(cluster);

        expectFacts(
                bed,
                cluster,
                leader,
                "pods 97",
                "node-role.kubernetes.io/etcd=",
                "node-role.kubernetes.io/control-plane:NoSchedule");
        expectFacts(
                bed, cluster, worker, "pods 98", "node-role.kubernetes.io/gpu=", "example.com/gpu:PreferNoSchedule");
        for (MachineDescription machine : List.of(leader, worker)) {
            Guest guest = new Guest(bed, inGuest, machine);
            guest.prints(
                    "cat /etc/accept/inline; echo '|'; cat /etc/accept/decoded; echo '|'",
                    AWKWARD + "|\n" + AWKWARD + "|\n");
            guest.prints(
                    "stat -c '%a %U:%G' /etc/accept/inline /etc/accept/secret; cat /etc/accept/secret",
                    "640 root:daemon\n600 root:root\nfrom a Secret");
            guest.prints("cat /etc/accept/commands", "before {{.Names}}\nafter {% raw %}\n");
            guest.prints("cat /etc/containerd/certs.d/registry.invalid/hosts.toml", MIRROR);
            guest.prints("containerd config dump | grep config_path", "/etc/containerd/certs.d");
            guest.prints("grep -rhs time.invalid /etc/chrony* /etc/ntp* /etc/systemd/timesyncd*", "time.invalid");
        }
        Guest guest = new Guest(bed, inGuest, leader);
        guest.prints("openssl x509 -noout -text -in /etc/kubernetes/pki/apiserver.crt", "api.accept.invalid");
        guest.prints("ls /var/log/accept", "{{audit}}.log");
        guest.prints(
                "cat /etc/kubernetes/manifests/kube-controller-manager.yaml",
                "--terminated-pod-gc-threshold=123",
                "mountPath: /etc/accept");
        guest.prints("cat /etc/kubernetes/manifests/kube-scheduler.yaml", "--kube-api-burst=124", "mountPath: /accept");
        guest.prints("cat /etc/kubernetes/manifests/etcd.yaml", "--snapshot-count=12500");
        guest.prints("cat /run/kubeadm/kubeadm.yaml", "imageRepository: registry.k8s.io");
        guest.prints(
                "kubeadm config images list --config /run/kubeadm/kubeadm.yaml",
                bed.blueprint().images().stream()
                        .filter(image -> image.matches("registry\\.k8s\\.io/(kube-.*|etcd.*|pause.*|coredns.*)"))
                        .toArray(String[]::new));

        bed.await(
                "each health check to see one healthy machine",
                () -> bed.objects("MachineHealthCheck").list().stream()
                        .map(check -> check.get("status", "currentHealthy").orElse(0L))
                        .toList(),
                List.of(1L, 1L)::equals);
        expect(
                "the autoscaler's capacity",
                true,
                bed.objects("MachineDeployment")
                        .get(cluster.name() + "-" + Testbed.POOL)
                        .annotations()
                        .containsKey("capacity.cluster-autoscaler.kubernetes.io/cpu"));
    }

    private static void expectFacts(Testbed bed, ClusterHandle cluster, MachineDescription machine, String... own) {
        List<String> wanted = Stream.concat(
                        Stream.of("example.com/tier=edge", "example.com/shared:PreferNoSchedule"), Stream.of(own))
                .toList();
        bed.await(
                "the Node of " + machine.name() + " to have " + wanted,
                () -> bed.workload(cluster).factsOf(machine.nodeName().orElseThrow()),
                facts -> facts.containsAll(wanted));
    }

    private record Guest(Testbed bed, GuestCommand command, MachineDescription machine) {
        /** cloud-init may still be running its last commands when the Node is Ready. */
        void prints(String script, String... parts) {
            Microvm microvm = bed.microvmOf(machine);
            bed.await(
                    "`" + script + "` on " + machine.name() + " to print " + List.of(parts),
                    () -> command.attempt(machine.host().orElseThrow(), microvm, "sh", "-c", script)
                            .stdout(),
                    output -> Stream.of(parts).allMatch(output::contains));
        }
    }
}
