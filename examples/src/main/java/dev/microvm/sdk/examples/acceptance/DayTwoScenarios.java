package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.host.AbandonedMicrovm;
import dev.microvm.sdk.client.host.EvacuationStatus;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.host.HostAccess;
import java.util.Comparator;
import java.util.List;

/** The scenarios that read a cluster back, replace its machines and empty a host. */
final class DayTwoScenarios {
    private DayTwoScenarios() {}

    static void importAgain(Testbed bed) {
        ClusterBlueprint imported = bed.cluster().blueprint();
        expect("the patches of the import", List.of(), imported.patches());
        expect("the node settings of the import", bed.blueprint().node(), imported.node());
        expect("the control plane of the import", bed.blueprint().controlPlane(), imported.controlPlane());
        expect("the pools of the import", bed.blueprint().workerPools(), imported.workerPools());
        expect(
                "the changes of applying the import",
                List.of(),
                bed.clusters().plan(imported).changes());
    }

    static void replace(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        List<String> old = namesIn(cluster);
        cluster.replaceMachine(old.get(0));
        Scenarios.awaitReady(bed, cluster, 2);
        expect("the machines that are left", old.subList(1, 2), survivors(old, cluster));
    }

    static void restart(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        List<String> old = namesIn(cluster);
        Plan plan = cluster.restart();
        expect("the machines to be replaced", 2, plan.machinesReplaced());
        expect("that the workers wait", true, plan.hasMoreSteps());
        Scenarios.awaitReady(bed, cluster, 2);
        expect("the machines that are left", List.of(), survivors(old, cluster));
    }

    static void drain(Testbed bed) {
        requireHosts(bed, 2);
        ClusterHandle cluster = bed.cluster();
        String host = Scenarios.worker(cluster).host().orElseThrow();
        Hosts hosts = hostsOfThisRun(bed);
        try {
            hosts.drain(host).await(bed.settings().timeout(), status -> bed.log(status.toString()));
            Scenarios.awaitReady(bed, cluster, 2);
            bed.await(
                    "the host to have no microVM",
                    () -> bed.fleet().client(host).list(bed.namespace()),
                    List::isEmpty);
            expect(
                    "the changes of applying the blueprint again",
                    List.of(),
                    bed.clusters().plan(bed.blueprint()).changes());
        } finally {
            hosts.restore(host);
        }
        expect(
                "the changes of applying it after the restore",
                List.of(),
                bed.clusters().plan(bed.blueprint()).changes());
    }

    static void abandon(Testbed bed) {
        GuestCommand stop = bed.settings().command(Settings.STOP_HOST);
        GuestCommand start = bed.settings().command(Settings.START_HOST);
        requireHosts(bed, 3);
        ClusterHandle cluster = bed.cluster();
        Hosts hosts = hostsOfThisRun(bed);
        cluster.scaleControlPlane(3);
        Scenarios.awaitReady(bed, cluster, 4);
        MachineDescription victim = cluster.describe().controlPlane().orElseThrow().machines().stream()
                .max(Comparator.comparing(machine -> machine.host().orElseThrow()))
                .orElseThrow();
        String host = victim.host().orElseThrow();
        Microvm microvm = bed.microvmOf(victim);
        List<String> there = bed.fleet().client(host).list(bed.namespace()).stream()
                .map(Microvm::uid)
                .sorted()
                .toList();
        try {
            stop.run(host, microvm);
            EvacuationStatus end =
                    hosts.abandon(host).await(bed.settings().timeout(), status -> bed.log(status.toString()));
            expect(
                    "the abandoned microVMs",
                    there,
                    end.abandonedMicrovms().stream().map(AbandonedMicrovm::uid).toList());
            Scenarios.awaitReady(bed, cluster, 4);
            expect("a machine on " + host, false, Scenarios.hostsOf(cluster).contains(host));
        } finally {
            start.run(host, microvm);
        }
        bed.await("the host to answer", () -> bed.fleet().client(host).list(bed.namespace()), answer -> true);
        hosts.restore(host)
                .forEach(left -> bed.fleet()
                        .client(host)
                        .deleteAndWait(left.uid(), bed.settings().timeout()));
        bed.deleteCluster();
    }

    private static void requireHosts(Testbed bed, int count) {
        if (bed.settings().hosts().size() < count) {
            throw new Scenario.Skipped("It needs " + count + " hosts");
        }
    }

    /** These calls reach every cluster on a host, and the suite must touch none but its own. */
    private static Hosts hostsOfThisRun(Testbed bed) {
        Hosts hosts = bed.client().hosts();
        List<String> endpoints =
                bed.settings().hosts().stream().map(HostAccess::endpoint).toList();
        if (hosts.usage().stream()
                .filter(usage -> endpoints.contains(usage.endpoint()))
                .flatMap(usage -> usage.clusters().stream())
                .anyMatch(cluster -> !cluster.startsWith(bed.namespace() + "/"))) {
            throw new Scenario.Skipped("Other clusters use these hosts, and it would move their machines too");
        }
        return hosts;
    }

    private static List<String> namesIn(ClusterHandle cluster) {
        return cluster.describe().machines().stream()
                .map(MachineDescription::name)
                .toList();
    }

    private static List<String> survivors(List<String> old, ClusterHandle cluster) {
        return old.stream().filter(namesIn(cluster)::contains).toList();
    }
}
