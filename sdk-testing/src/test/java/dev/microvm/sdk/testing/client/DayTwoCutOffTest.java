package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.MachineDescription;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.testing.Eventually;
import dev.microvm.sdk.testing.Labs;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills the client just after each write of a call on machines, hosts or addresses, and has a new one make it again. */
class DayTwoCutOffTest {
    private static final ClusterBlueprint THREE = LAB.withControlPlaneReplicas(3);

    /** A call under test. Its second argument is the name of the first control-plane machine. */
    private interface Call extends BiConsumer<MicrovmClient, String> {}

    static Stream<Arguments> calls() {
        Consumer<Rig> nothing = lab -> {};
        Call replace = (client, leader) -> {
            client.clusters().named("lab").replaceMachine(leader);
            client.clusters().named("lab").awaitReady(PATIENCE);
        };
        Call restart = (client, leader) -> {
            ClusterHandle cluster = client.clusters().named("lab");
            cluster.restart();
            cluster.awaitReady(PATIENCE);
        };
        return Stream.of(
                call("replace one of three", THREE, nothing, replace),
                call("replace the only one", LAB, nothing, replace),
                call("restart", LAB, nothing, restart),
                call(
                        "drain",
                        THREE,
                        nothing,
                        (client, leader) -> client.hosts().drain(HOST_A).await(PATIENCE)),
                call(
                        "abandon",
                        THREE,
                        lab -> lab.hosts.host(HOST_A).takeDown(),
                        (client, leader) -> client.hosts().abandon(HOST_A).await(PATIENCE)),
                call(
                        "restore",
                        LAB,
                        lab -> lab.client.hosts().drain(HOST_A).await(PATIENCE),
                        (client, leader) -> client.hosts().restore(HOST_A)),
                call(
                        "allocate",
                        LAB,
                        nothing,
                        (client, leader) -> client.clusters().allocateEndpoint("next", "192.0.2.25-192.0.2.29")));
    }

    private static Arguments call(String name, ClusterBlueprint blueprint, Consumer<Rig> setUp, Call call) {
        return Arguments.of(Named.of(name, call), blueprint, setUp);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("calls")
    void endsTheSameWhereverItIsCutOff(Call call, ClusterBlueprint blueprint, Consumer<Rig> setUp) {
        AtomicInteger writes = new AtomicInteger();
        List<String> whole = run(call, blueprint, setUp, Integer.MAX_VALUE, writes);

        List<CompletableFuture<List<String>>> cutOff = IntStream.rangeClosed(1, writes.get())
                .mapToObj(
                        write -> Eventually.inBackground(() -> run(call, blueprint, setUp, write, new AtomicInteger())))
                .toList();

        assertThat(cutOff)
                .isNotEmpty()
                .map(CompletableFuture::join)
                .allSatisfy(state -> assertThat(state).isEqualTo(whole));
    }

    /** Returns which of the first machines are left, and all that the calls note in Kubernetes apart from times and uids. */
    private static List<String> run(
            Call call, ClusterBlueprint blueprint, Consumer<Rig> setUp, int lastWrite, AtomicInteger writes) {
        try (Rig lab = new Rig(ClusterApiVersion.V1BETA2)) {
            ClusterHandle cluster = lab.running(blueprint);
            setUp.accept(lab);
            List<String> first = cluster.describe().machines().stream()
                    .map(MachineDescription::name)
                    .toList();
            if (Crashes.isClientKilledAfterWrite(lastWrite, writes, lab, client -> call.accept(client, first.get(0)))) {
                call.accept(lab.client, first.get(0));
            }
            cluster.awaitReady(PATIENCE);

            CapiObject infrastructure = Labs.only(lab.environment, Kind.MICROVM_CLUSTER);
            return List.of(
                    cluster.describe().machines().stream()
                            .map(machine -> first.contains(machine.name()) ? machine.name() : "new")
                            .sorted()
                            .toList()
                            .toString(),
                    new TreeMap<>(Labs.only(lab.environment, Kind.CLUSTER)
                                    .tree()
                                    .stringMap("metadata", "annotations"))
                            .toString(),
                    infrastructure.trees(ProviderField.HOSTS) + infrastructure.annotation(HostNotes.DRAINED),
                    new TreeSet<>(new HostNotes(infrastructure)
                                    .read(HostNotes.ABANDONED)
                                    .stringMap(HOST_A)
                                    .values())
                            .toString(),
                    Labs.all(lab.environment, Kind.CONFIG_MAP).stream()
                            .map(map -> map.tree().tree("data"))
                            .toList()
                            .toString());
        }
    }
}
