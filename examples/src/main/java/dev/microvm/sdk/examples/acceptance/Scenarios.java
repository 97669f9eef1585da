package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;
import static dev.microvm.sdk.examples.acceptance.Testbed.POOL;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.MachineGroup;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The list of scenarios, and those that work on a cluster. */
final class Scenarios {
    /** After {@code upgrade} the shared cluster no longer matches its blueprint, so only {@code delete} follows. */
    static final List<Scenario> ALL = List.of(
            new Scenario("microvm", MicrovmScenarios::onEachHost),
            new Scenario("microvm-guest", MicrovmScenarios::guestBoots),
            new Scenario("create", Scenarios::create),
            new Scenario("cut-link", Scenarios::cutLink),
            new Scenario("scale", Scenarios::scale),
            new Scenario("rollout", Scenarios::rollout),
            new Scenario("deleted-node", Scenarios::deletedNode),
            new Scenario("failed-image", Scenarios::failedImage),
            new Scenario("upgrade", Scenarios::upgrade),
            new Scenario("delete", Scenarios::delete));

    private Scenarios() {}

    private static void create(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        bed.out().println(cluster.describe());
        expect(
                "the changes of a second apply",
                List.of(),
                bed.clusters().plan(bed.blueprint()).changes());
        expect("the diagnosis", List.of(), cluster.diagnose().causes());
    }

    private static void cutLink(Testbed bed) {
        GuestCommand cut = bed.settings().command(Settings.CUT_LINK);
        GuestCommand restore = bed.settings().command(Settings.RESTORE_LINK);
        ClusterHandle cluster = bed.cluster();
        MachineDescription leader =
                onlyMachine(cluster.describe().controlPlane().orElseThrow());
        String host = leader.host().orElseThrow();
        Microvm microvm = bed.fleet().client(host).get(leader.microvmUid().orElseThrow());
        try {
            cut.run(host, microvm);
            bed.log(bed.await("the cluster not to be ready", cluster::status, status -> !status.ready()));
            Diagnosis diagnosis = awaitCause(bed, cluster, Set.of(CauseCode.of("ApiServerUnreachable")));
            expect("a missing CNI among the causes", false, has(diagnosis, Set.of(CauseCode.NO_CNI)));
        } finally {
            restore.run(host, microvm);
        }
        awaitReady(bed, cluster, 2);
    }

    private static void scale(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        cluster.scaleControlPlane(3);
        cluster.scale(POOL, 2);
        awaitReady(bed, cluster, 5);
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
        awaitCause(bed, cluster, Set.of(CauseCode.NO_NODE));
        bed.objects("Machine").delete(worker.name());
        awaitReady(bed, cluster, 2);
    }

    private static void failedImage(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        ClusterBlueprint good = bed.blueprint();
        // The registry is the real one, and only the tag is wrong.
        String missing = good.machine().rootImage().replaceFirst("(:[^:/@]*)?(@.*)?$", ":no-such-tag");
        bed.clusters()
                .apply(good.withWorkerPools(
                        WorkerPool.of(POOL, 1).withMachine(good.machine().withRootImage(missing))));
        bed.await(
                "a host to fail at pulling " + missing,
                () -> bed.fleet().list(bed.namespace()).results().values().stream()
                        .flatMap(List::stream)
                        .toList(),
                microvms -> microvms.stream()
                        .anyMatch(vm -> vm.status().retries() > 0 || vm.state().equals(MicrovmState.FAILED)));
        awaitCause(bed, cluster, Set.of(CauseCode.MICROVM_PENDING, CauseCode.MICROVM_FAILED));
        awaitReady(bed, bed.clusters().apply(good), 2);
    }

    private static void upgrade(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        Upgrade upgrade = bed.settings().upgrade();
        cluster.upgrade(upgrade);
        bed.awaitReady(cluster, 2, upgrade.kubernetesVersion());
    }

    private static void delete(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        cluster.delete();
        cluster.awaitDeleted(bed.settings().timeout(), bed::log);
        bed.forgetCluster();
        // The garbage collector takes the last objects a moment later.
        bed.await(
                "the cluster's objects and microVMs to go",
                () -> new CleanUp(bed).leftOf(cluster.name()),
                List::isEmpty);
    }

    private static void awaitReady(Testbed bed, ClusterHandle cluster, int machines) {
        bed.awaitReady(cluster, machines, bed.blueprint().kubernetesVersion());
    }

    private static Diagnosis awaitCause(Testbed bed, ClusterHandle cluster, Set<CauseCode> codes) {
        Diagnosis diagnosis = bed.await("a diagnosis of " + codes, cluster::diagnose, found -> has(found, codes));
        bed.log(diagnosis.toString());
        return diagnosis;
    }

    private static boolean has(Diagnosis diagnosis, Set<CauseCode> codes) {
        return diagnosis.causes().stream().map(Cause::code).anyMatch(codes::contains);
    }

    private static MachineDescription worker(ClusterHandle cluster) {
        return onlyMachine(cluster.describe().pools().get(0));
    }

    private static MachineDescription onlyMachine(MachineGroup group) {
        expect("the number of machines in " + group.name(), 1, group.machines().size());
        return group.machines().get(0);
    }
}
