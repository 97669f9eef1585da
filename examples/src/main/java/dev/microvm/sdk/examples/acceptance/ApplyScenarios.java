package dev.microvm.sdk.examples.acceptance;

import static dev.microvm.sdk.examples.acceptance.Scenario.expect;
import static dev.microvm.sdk.examples.acceptance.Testbed.POOL;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.ObjectPatch;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The scenarios in which a blueprint is wrong at first, or is not the cluster's only writer. */
final class ApplyScenarios {
    private static final int RACES = 6;

    private ApplyScenarios() {}

    /**
     * Applies a series of broken blueprints. Each blocks the first machine in a different way, and each correction
     * brings the next mistake.
     */
    static void firstMachine(Testbed bed) {
        ClusterBlueprint good = bed.newBlueprint().withWorkerPools();
        Map<String, ?> missingSecret = Map.of("secret", Map.of("name", "missing", "key", "password"));
        ClusterHandle cluster = bed.create(withKubeadm(
                good,
                Map.of(
                        "users", List.of(Map.of("name", "test", "passwdFrom", missingSecret)),
                        "clusterConfiguration", Map.of("apiServer", Map.of("certSANs", List.of("api.example"))))));
        bed.await("the first Machine", () -> cluster.describe().machines(), machines -> !machines.isEmpty());
        bed.awaitCause(cluster, Set.of(CauseCode.MISSING_SECRET));

        correct(bed, withMissingImage(good));
        awaitFailedPull(bed);

        correct(bed, withKubeadm(good, Map.of("preKubeadmCommands", List.of("exit 1"))));
        bed.awaitCause(cluster, Set.of(CauseCode.NO_NODE));

        bed.awaitReady(correct(bed, good), 1, good.kubernetesVersion());
        bed.deleteCluster();
    }

    private static ClusterHandle correct(Testbed bed, ClusterBlueprint blueprint) {
        ClusterHandle cluster = bed.clusters().apply(blueprint);
        expect(
                "the machines that the correction replaces",
                1,
                cluster.lastStep().machinesReplaced());
        return cluster;
    }

    static void failedImage(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        ClusterBlueprint good = bed.blueprint();
        bed.clusters()
                .apply(good.withWorkerPools(WorkerPool.of(POOL, 1)
                        .withMachine(withMissingImage(good).machine())));
        awaitFailedPull(bed);
        bed.awaitCause(cluster, Set.of(CauseCode.MICROVM_PENDING, CauseCode.MICROVM_FAILED));
        bed.awaitReady(bed.clusters().apply(good), 2, good.kubernetesVersion());
    }

    static void failedUpgrade(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        List<String> before = machines(cluster);
        beginUpgradeThatFails(bed, cluster);

        bed.awaitReady(bed.clusters().apply(bed.blueprint()), 2, bed.blueprint().kubernetesVersion());
        expect("the machines after the upgrade was taken back", before, machines(cluster));
    }

    static void upgrade(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        Upgrade upgrade = bed.settings().upgrade();
        beginUpgradeThatFails(bed, cluster);
        cluster.upgrade(upgrade);

        ClusterHandle another = bed.clusters().named(cluster.name());
        another.continueSteps();
        bed.awaitReady(another, 2, upgrade.kubernetesVersion());
        ClusterBlueprint matching = bed.blueprint()
                .withKubernetesVersion(upgrade.kubernetesVersion())
                .withMachine(bed.blueprint().machine().withRootImage(upgrade.rootImage()));
        expect(
                "the changes of the matching blueprint",
                List.of(),
                bed.clusters().plan(matching).changes());
    }

    static void twoWriters(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        for (int race = 0; race < RACES; race++) {
            bed.clusters()
                    .apply(withEmptyPools(bed, "w", "x"))
                    .awaitRunning(bed.settings().timeout());
            List<CompletableFuture<Optional<String>>> applies = Stream.of("w", "x")
                    .map(pool ->
                            CompletableFuture.supplyAsync(() -> keepOnly(bed, pool), task -> new Thread(task).start()))
                    .toList();
            List<String> winners =
                    applies.stream().flatMap(apply -> apply.join().stream()).toList();
            List<String> left = bed.objects("MachineDeployment").list().stream()
                    .filter(pool -> pool.metadata().deletionTimestamp().isEmpty())
                    .map(Resource::name)
                    .map(name -> name.substring(cluster.name().length() + 1))
                    .filter(name -> !name.equals(POOL))
                    .toList();
            bed.log("The applies of " + winners + " succeeded, and the pools " + left + " are left");
            // If the other apply had begun to delete a winner's pool, that winner recreates it in a later step.
            expect(
                    "a pool of a winner",
                    true,
                    winners.containsAll(left) && left.size() + (cluster.hasMoreSteps() ? 1 : 0) == 1);
        }
        bed.awaitReady(bed.clusters().apply(bed.blueprint()), 2, bed.blueprint().kubernetesVersion());
    }

    private static Optional<String> keepOnly(Testbed bed, String pool) {
        try {
            bed.clusters().apply(withEmptyPools(bed, pool));
            return Optional.of(pool);
        } catch (ConflictException e) {
            return Optional.empty();
        }
    }

    static void autoscaledPool(Testbed bed) {
        ClusterHandle cluster = bed.cluster();
        bed.clusters().apply(withEmptyPools(bed, "auto"));
        String prefix = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-";
        bed.objects("MachineDeployment")
                .edit(
                        cluster.name() + "-auto",
                        pool -> pool.withAnnotation(prefix + "min-size", "0").withAnnotation(prefix + "max-size", "5"));

        bed.clusters()
                .apply(bed.blueprint().toBuilder().addWorkerPool("auto", 2).build());

        expect("the number of workers", 1, cluster.status().workers().desired());
        bed.awaitReady(bed.clusters().apply(bed.blueprint()), 2, bed.blueprint().kubernetesVersion());
    }

    private static void beginUpgradeThatFails(Testbed bed, ClusterHandle cluster) {
        cluster.upgrade(bed.settings()
                .upgrade()
                .withRootImage(withMissingImage(bed.blueprint()).machine().rootImage()));
        awaitFailedPull(bed);
    }

    private static void awaitFailedPull(Testbed bed) {
        bed.await(
                "a host to fail at pulling an image",
                () -> bed.fleet().list(bed.namespace()).results().values().stream()
                        .flatMap(List::stream)
                        .toList(),
                microvms -> microvms.stream()
                        .anyMatch(vm -> vm.status().retries() > 0 || vm.state().equals(MicrovmState.FAILED)));
    }

    /**
     * Returns the blueprint with a root image that cannot be pulled. The registry is real, and only the tag is wrong.
     */
    private static ClusterBlueprint withMissingImage(ClusterBlueprint blueprint) {
        String missing = blueprint.machine().rootImage().replaceFirst("(:[^:/@]*)?(@.*)?$", ":no-such-tag");
        return blueprint.withMachine(blueprint.machine().withRootImage(missing));
    }

    private static ClusterBlueprint withKubeadm(ClusterBlueprint blueprint, Map<String, ?> fields) {
        return blueprint.withPatches(ObjectPatch.of(
                "KubeadmControlPlane",
                blueprint.name() + "-control-plane",
                Map.of("spec", Map.of("kubeadmConfigSpec", fields))));
    }

    private static ClusterBlueprint withEmptyPools(Testbed bed, String... pools) {
        ClusterBlueprint.Builder blueprint = bed.blueprint().toBuilder();
        Stream.of(pools).forEach(pool -> blueprint.addWorkerPool(pool, 0));
        return blueprint.build();
    }

    private static List<String> machines(ClusterHandle cluster) {
        return cluster.describe().machines().stream()
                .map(MachineDescription::name)
                .toList();
    }
}
