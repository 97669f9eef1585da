package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;
import static dev.microvm.sdk.examples.acceptance.Testbed.POOL;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.MachineGroup;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Host;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The list of scenarios, and those that work on a cluster. */
final class Scenarios {
    /** After {@code upgrade} the shared cluster no longer matches its blueprint, so only {@code delete} follows. */
    static final List<Scenario> ALL = List.of(
            new Scenario("microvm", MicrovmScenarios::onEachHost),
            new Scenario("microvm-guest", MicrovmScenarios::guestBoots),
            new Scenario("jobs", MicrovmScenarios::jobs),
            new Scenario("first-machine", ApplyScenarios::firstMachine),
            new Scenario("create", Scenarios::create),
            new Scenario("cut-link", Scenarios::cutLink),
            new Scenario("scale", Scenarios::scale),
            new Scenario("rollout", Scenarios::rollout),
            new Scenario("deleted-node", Scenarios::deletedNode),
            new Scenario("two-writers", ApplyScenarios::twoWriters),
            new Scenario("autoscaled-pool", ApplyScenarios::autoscaledPool),
            new Scenario("failed-image", ApplyScenarios::failedImage),
            new Scenario("failed-upgrade", ApplyScenarios::failedUpgrade),
            new Scenario("upgrade", ApplyScenarios::upgrade),
            new Scenario("delete", Testbed::deleteCluster),
            new Scenario("settings", SettingsScenario::run),
            new Scenario("import", DayTwoScenarios::importAgain),
            new Scenario("replace", DayTwoScenarios::replace),
            new Scenario("restart", DayTwoScenarios::restart),
            new Scenario("drain", DayTwoScenarios::drain),
            new Scenario("abandon", DayTwoScenarios::abandon));

    private Scenarios() {}

    private static void create(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        bed.out().println(cluster.describe());
        expect(
                "the changes of a second apply",
                List.of(),
                bed.clusters().plan(bed.blueprint()).changes());
        expect("a stuck cause in the diagnosis", false, cluster.diagnose().stuck());
        // The static Pods of a new machine may still be starting.
        bed.await("a diagnosis without a cause", cluster::diagnose, Diagnosis::healthy);
    }

    private static void cutLink(Testbed bed) {
        GuestCommand cut = bed.settings().command(Settings.CUT_LINK);
        GuestCommand restore = bed.settings().command(Settings.RESTORE_LINK);
        ClusterHandle cluster = bed.cluster();
        MachineDescription leader =
                onlyMachine(cluster.describe().controlPlane().orElseThrow());
        String host = leader.host().orElseThrow();
        Microvm microvm = bed.microvmOf(leader);
        try {
            cut.run(host, microvm);
            bed.log(bed.await("the cluster not to be ready", cluster::status, status -> !status.ready()));
            List<CauseCode> causes = bed.awaitCause(cluster, Set.of(CauseCode.API_SERVER_UNREACHABLE));
            expect("a missing CNI among the causes", false, causes.contains(CauseCode.NO_CNI));
        } finally {
            restore.run(host, microvm);
        }
        // After so short an outage, Cluster API looks again only when the Cluster changes, as the diagnosis says.
        bed.await(
                "Cluster API to see that the cluster answers",
                () -> {
                    bed.objects("Cluster")
                            .edit(
                                    cluster.name(),
                                    stored -> stored.withAnnotation(
                                            "microvm.dev/look-again",
                                            Instant.now().toString()));
                    return cluster.status();
                },
                ClusterStatus::ready);
        awaitReady(bed, cluster, 2);
    }

    private static void scale(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        List<Host> hosts = bed.blueprint().hosts();
        List<String> used = hostsOf(cluster);
        Optional<Host> removed =
                hosts.stream().filter(host -> !used.contains(host.endpoint())).findFirst();
        ClusterHandle growing = bed.clusters()
                .apply(bed.blueprint()
                        .withHosts(hosts.stream()
                                .filter(host -> !removed.equals(Optional.of(host)))
                                .toList())
                        .withControlPlaneReplicas(3));
        growing.scale(POOL, 2);
        awaitReady(bed, growing, 5);
        removed.ifPresent(host -> expect(
                "a machine on the removed " + host.endpoint(),
                false,
                hostsOf(cluster).contains(host.endpoint())));
        cluster.scaleControlPlane(1);
        cluster.scale(POOL, 1);
        awaitReady(bed, cluster, 2);
    }

    private static void rollout(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        String old = worker(cluster).name();
        Resources<Unstructured> pools = bed.objects("MachineDeployment");
        // The controllers go by their own clock, so take a time that they have passed already.
        Instant made =
                bed.objects("Machine").get(old).metadata().creationTimestamp().orElseThrow();
        String after = made.plusSeconds(1).truncatedTo(ChronoUnit.SECONDS).toString();
        Map<String, ?> spec = pools.type().version().equals("v1beta1")
                ? Map.of("rolloutAfter", after)
                : Map.of("rollout", Map.of("after", after));
        pools.patch(cluster.name() + "-" + POOL, Patch.merge(Map.of("spec", spec)));
        awaitReady(bed, cluster, 2);
        expect("the old worker's survival", false, worker(cluster).name().equals(old));
    }

    private static void deletedNode(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        MachineDescription worker = worker(cluster);
        bed.workload(cluster).deleteNode(worker.nodeName().orElseThrow());
        bed.log(bed.await(
                "the worker not to count",
                cluster::status,
                status -> status.workers().running() == 0));
        bed.awaitCause(cluster, Set.of(CauseCode.NO_NODE));
        bed.objects("Machine").delete(worker.name());
        awaitReady(bed, cluster, 2);
    }

    static void awaitReady(Testbed bed, ClusterHandle cluster, int machines) {
        bed.awaitReady(cluster, machines, bed.blueprint().kubernetesVersion());
    }

    static List<String> hostsOf(ClusterHandle cluster) {
        return cluster.describe().machines().stream()
                .flatMap(machine -> machine.host().stream())
                .toList();
    }

    static MachineDescription worker(ClusterHandle cluster) {
        return onlyMachine(cluster.describe().pools().get(0));
    }

    static MachineDescription onlyMachine(MachineGroup group) {
        expect("the number of machines in " + group.name(), 1, group.machines().size());
        return group.machines().get(0);
    }
}
