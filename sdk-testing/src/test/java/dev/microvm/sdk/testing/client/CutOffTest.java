package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.Eventually;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills the client just after each write in turn, and has a new one run the operation again. */
class CutOffTest {
    private static final ClusterBlueprint SMALL =
            withTokens(LAB, "!", "host-a").withNamespace("edge").withWorkerPools(WorkerPool.of("general", 1));

    static Stream<Arguments> operations() {
        Consumer<Clusters> create = clusters -> clusters.apply(SMALL).awaitReady(PATIENCE);
        Consumer<Clusters> applyNewer =
                clusters -> clusters.apply(at("v1.34.1", SMALL)).awaitReady(PATIENCE);
        Consumer<Clusters> upgrade = clusters -> {
            ClusterHandle cluster = clusters.named("lab");
            cluster.upgrade(Upgrade.of("v1.34.1", image("v1.34.1")));
            cluster.awaitReady(PATIENCE);
        };
        Consumer<Clusters> delete = clusters -> {
            ClusterHandle cluster = clusters.named("lab");
            cluster.delete();
            cluster.awaitDeleted(PATIENCE);
        };
        Consumer<Clusters> nothing = clusters -> {};
        return Stream.of(
                arguments(named("create", create), nothing, ClusterApiVersion.V1BETA1, 11),
                arguments(named("upgrade by apply", applyNewer), create, ClusterApiVersion.V1BETA2, 6),
                arguments(named("upgrade", upgrade), create, ClusterApiVersion.V1BETA1, 6),
                arguments(named("delete", delete), create, ClusterApiVersion.V1BETA2, 5));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("operations")
    void endsTheSameWhereverItIsCutOff(
            Consumer<Clusters> operation, Consumer<Clusters> setUp, ClusterApiVersion version, int leastWrites) {
        Run whole = run(operation, setUp, version, Integer.MAX_VALUE);

        List<CompletableFuture<Run>> cutOff = IntStream.rangeClosed(1, whole.writes())
                .mapToObj(write -> Eventually.inBackground(() -> run(operation, setUp, version, write)))
                .toList();

        assertThat(cutOff)
                .hasSizeGreaterThanOrEqualTo(leastWrites)
                .map(CompletableFuture::join)
                .allSatisfy(run -> {
                    assertThat(run.killed()).isTrue();
                    assertThat(run.endState())
                            .as("after a cut at write %d", run.writes())
                            .isEqualTo(whole.endState());
                });
    }

    private record Run(int writes, boolean killed, List<String> endState) {}

    private static Run run(
            Consumer<Clusters> operation, Consumer<Clusters> setUp, ClusterApiVersion version, int lastWrite) {
        try (Rig lab = new Rig(version)) {
            Clusters clusters = lab.clusters.inNamespace("edge");
            setUp.accept(clusters);
            AtomicInteger writes = new AtomicInteger();
            boolean killed = Crashes.isKilledAfterWrite(
                    lastWrite, writes, lab, all -> operation.accept(all.inNamespace("edge")));
            if (killed) {
                lab.simulation.awaitIdle(PATIENCE);
                operation.accept(clusters);
            }
            lab.simulation.awaitIdle(PATIENCE);
            return new Run(writes.get(), killed, stateOf(lab));
        }
    }

    /** Describes everything that exists. What the controllers made has random names, so only its kind and version count. */
    private static List<String> stateOf(Rig lab) {
        Stream<String> objects = lab.objects().stream().map(object -> {
            boolean applied = !object.label("applied.microvm.dev/lab").isEmpty();
            Tree metadata = object.tree().tree("metadata");
            return applied
                    ? object + " "
                            + ContentHash.of(
                                    Tree.of(
                                            "spec",
                                            object.tree().get("spec"),
                                            "data",
                                            object.tree().get("data")),
                                    8)
                            + new TreeMap<>(metadata.stringMap("labels"))
                            + new TreeMap<>(metadata.stringMap("annotations"))
                    : object.kind() + " " + object.version();
        });
        Stream<String> microvms =
                lab.hosts.microvms().stream().map(vm -> vm.spec().rootVolume().toString());
        Stream<String> namespaces =
                lab.client.resources(ResourceTypes.NAMESPACE).list().stream().map(Resource::name);
        return Stream.of(objects, microvms, namespaces)
                .flatMap(part -> part)
                .sorted()
                .toList();
    }
}
