package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Takes a cluster through random blueprint changes, edits by other managers, crashes and images that cannot be pulled,
 * and checks guarantees 2 to 6 after each. {@code -Dmicrovm.sequences=100} runs that many seeds on each version,
 * and {@code -Dmicrovm.rounds=50} makes each that many changes long.
 */
class ChangeSequencesTest {
    private static final int ROUNDS = Integer.getInteger("microvm.rounds", 6);
    private static final int MOST_STEPS = 8;
    private static final String CONTROL_PLANE = "control-plane";

    static Stream<Arguments> seeds() {
        return LongStream.rangeClosed(1, Long.getLong("microvm.sequences", 2))
                .boxed()
                .flatMap(seed -> Stream.of(
                        arguments(2 * seed - 1, ClusterApiVersion.V1BETA1),
                        arguments(2 * seed, ClusterApiVersion.V1BETA2)));
    }

    @ParameterizedTest(name = "seed {0} on {1}")
    @MethodSource("seeds")
    void guaranteesHoldAfterEachChange(long seed, ClusterApiVersion version) {
        try (Rig lab = new Rig(version)) {
            // Random's first draws are nearly the same for neighbouring seeds.
            Life life = new Life(lab, version, new Random(new SplittableRandom(seed).nextLong()));
            try {
                life.begin();
                for (int round = 0; round < ROUNDS; round++) {
                    life.change();
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        String.join("\n", life.story) + "\n" + lab.simulation.errors() + "\n" + e.getMessage(), e);
            }
        }
    }

    /** One cluster's life. The controllers run only between calls, so that a seed gives the same life again. */
    private static final class Life {
        private final Rig lab;
        private final ClusterApiVersion version;
        private final Random random;
        private final RandomBlueprints blueprints;
        private final OtherManagers others;
        private final ClusterHandle cluster;
        private final List<String> story = new ArrayList<>();

        /** The host of every microVM that there has ever been, by the name of its MicrovmMachine. */
        private final Map<String, String> microvms = new ConcurrentHashMap<>();

        private ClusterBlueprint current = RandomBlueprints.FIRST;

        Life(Rig lab, ClusterApiVersion version, Random random) {
            this.lab = lab;
            this.version = version;
            this.random = random;
            blueprints = new RandomBlueprints(random);
            others = new OtherManagers(lab);
            cluster = lab.clusters.named("lab");
        }

        void begin() {
            lab.simulation.hold();
            for (String host : RandomBlueprints.HOSTS) {
                String endpoint = host + ".example:9090";
                lab.hosts
                        .host(endpoint)
                        .requireToken(host + "!")
                        .failPulls(RandomBlueprints.MISSING_KERNEL)
                        .onChange(microvm -> microvms.put(microvm.spec().id(), endpoint));
            }
            switch (random.nextInt(3)) {
                case 0 ->
                    applyInVain(RandomBlueprints.withMissingImage(
                            random.nextBoolean() ? blueprints.upgraded(current) : current));
                case 1 -> {
                    story.add("another tool creates the cluster");
                    lab.simulation.resume();
                    lab.runningFromAnotherTool(current);
                    lab.simulation.hold();
                    settle();
                    reach(current, running());
                }
                default -> {}
            }
            reach(blueprints.withOtherHosts(current), Map.of());
        }

        void change() {
            letAnotherManagerEdit();
            Map<String, Set<String>> running = running();
            ClusterBlueprint next = blueprints.edited(current);
            switch (random.nextInt(8)) {
                case 0 -> reach(blueprints.upgraded(next), running);
                case 1 -> {
                    upgradeWithoutBlueprint();
                    reach(current, running());
                }
                case 2, 3 -> {
                    ClusterBlueprint meant = random.nextBoolean() ? blueprints.upgraded(current) : current;
                    meant = random.nextBoolean() ? blueprints.withPoolRenamed(meant) : meant;
                    applyInVain(RandomBlueprints.withMissingImage(meant));
                    Map<String, Set<String>> left = running();
                    running.forEach((pool, old) -> assertThat(of(pool, left))
                            .as("guarantee 5: no machine of %s goes before its successor runs", pool)
                            .isSubsetOf(old)
                            .hasSizeGreaterThanOrEqualTo(
                                    Math.min(old.size(), sizes(current).getOrDefault(pool, 0))));
                    reach(blueprints.pick(List.of(current, meant, next)), left);
                }
                case 4 -> reach(blueprints.edited(next), running);
                default -> reach(next, running);
            }
        }

        private void letAnotherManagerEdit() {
            int edit = random.nextInt(7);
            story.add("another manager's edit " + edit);
            switch (edit) {
                case 0, 1 -> others.applyToo(current, version);
                case 2 -> others.addSshKey();
                case 3 -> others.annotate("ticket-" + story.size());
                case 4 -> others.copyAddon();
                case 5 -> cluster.scale(blueprints.pick(current.workerPools()).name(), random.nextInt(4));
                default -> {}
            }
            settle();
        }

        private void upgradeWithoutBlueprint() {
            current = blueprints.upgraded(current);
            story.add("upgrade to " + current.kubernetesVersion());
            Upgrade upgrade =
                    Upgrade.of(current.kubernetesVersion(), current.machine().rootImage());
            takeAllSteps(clusters -> clusters.named("lab").upgrade(upgrade));
        }

        private void applyInVain(ClusterBlueprint broken) {
            story.add("apply with a missing image:\n" + lab.clusters.plan(broken));
            callUntilItReturns(clusters -> clusters.apply(broken));
            settle();
            assertThat(cluster.status().ready()).isFalse();
        }

        /** Applies a sound blueprint to its end. {@code running} has the machines that ran the current one. */
        private void reach(ClusterBlueprint wanted, Map<String, Set<String>> running) {
            Map<String, Set<String>> before = machines();
            Set<String> earlierMicrovms = Set.copyOf(microvms.keySet());
            Set<String> known = names(Kind.MICROVM_MACHINE);
            Plan plan = lab.clusters.plan(wanted);
            story.add("apply:\n" + plan);

            takeAllSteps(clusters -> clusters.apply(wanted));

            Map<String, Set<String>> after = machines();
            Map<String, String> newMicrovms = new HashMap<>(microvms);
            newMicrovms.keySet().removeAll(earlierMicrovms);
            assertCured(wanted, after, newMicrovms);
            others.assertThatTheirWorkStays();
            assertOnlyTheBlueprintIsLeft(wanted);
            assertNoNeedlessReplacement(wanted, running, after);
            assertPlanCameTrue(plan, before, after);
            known.addAll(names(Kind.MICROVM_MACHINE));
            assertThat(known)
                    .as("guarantee 5: no machine comes and goes unannounced")
                    .containsAll(newMicrovms.keySet());
            current = wanted;
        }

        private void takeAllSteps(Consumer<Clusters> call) {
            callUntilItReturns(call);
            settle();
            for (int step = 0; step < MOST_STEPS && cluster.hasMoreSteps(); step++) {
                boolean continues = random.nextBoolean();
                callUntilItReturns(continues ? clusters -> clusters.named("lab").continueSteps() : call, call);
                settle();
            }
        }

        private void callUntilItReturns(Consumer<Clusters> call) {
            callUntilItReturns(call, call);
        }

        private void callUntilItReturns(Consumer<Clusters> call, Consumer<Clusters> afterCrash) {
            int lastWrite = 1 + random.nextInt(6);
            if (random.nextInt(3) > 0) {
                call.accept(lab.clusters);
            } else if (Crashes.isKilledAfterWrite(lastWrite, new AtomicInteger(), lab, call)) {
                story.add("crash after write " + lastWrite);
                settle();
                afterCrash.accept(lab.clusters);
            }
        }

        private void assertCured(
                ClusterBlueprint wanted, Map<String, Set<String>> machines, Map<String, String> newMicrovms) {
            assertThat(cluster.hasMoreSteps()).as("guarantee 6: the steps end").isFalse();
            assertThat(cluster.status().ready())
                    .as("guarantee 6: a sound blueprint gives a ready cluster, not %s", cluster.status())
                    .isTrue();
            assertThat(wanted.hosts().stream().map(Host::endpoint))
                    .as("guarantee 6: a removed host gets no new machine")
                    .containsAll(newMicrovms.values());
            assertThat(machines.keySet().stream()
                            .collect(toMap(
                                    pool -> pool, pool -> of(pool, machines).size())))
                    .isEqualTo(sizes(wanted));
            assertThat(all(Kind.MICROVM_MACHINE)).allSatisfy(microvm -> {
                Tree spec = microvm.tree().tree("spec");
                assertThat(spec.string("rootVolume", "image"))
                        .isEqualTo(wanted.machine().rootImage());
                assertThat(spec.integer("vcpu")).hasValue(wanted.machine().vcpu());
            });
        }

        private void assertOnlyTheBlueprintIsLeft(ClusterBlueprint wanted) {
            CapiObject infrastructure = all(Kind.MICROVM_CLUSTER).get(0);
            assertThat(infrastructure.tree().trees("spec", "sshPublicKeys"))
                    .as("guarantee 3: SSH keys")
                    .map(user -> user.string("user"))
                    .isEqualTo(wanted.sshKeys().isEmpty() ? List.of() : List.of("root"));
            assertThat(infrastructure.label(RandomBlueprints.LABEL))
                    .as("guarantee 3: labels")
                    .isEqualTo(wanted.labels().getOrDefault(RandomBlueprints.LABEL, ""));
            assertThat(all(Kind.DEPLOYMENT).stream().collect(toMap(CapiObject::name, CapiObject::failureDomain)))
                    .as("guarantee 3: pools and their hosts")
                    .isEqualTo(wanted.workerPools().stream()
                            .collect(toMap(
                                    pool -> "lab-" + pool.name(),
                                    pool -> pool.host().orElse(""))));
            assertThat(all(Kind.CONFIG_MAP))
                    .as("guarantee 3: add-ons")
                    .filteredOn(configMap -> configMap.name().startsWith("lab-"))
                    .hasSameSizeAs(wanted.addons());
            assertThat(all(Kind.CONTROL_PLANE)
                            .get(0)
                            .tree()
                            .strings("spec", "kubeadmConfigSpec", "clusterConfiguration", "apiServer", "certSANs"))
                    .as("guarantee 3: patches")
                    .hasSameSizeAs(wanted.patches());
        }

        private void assertNoNeedlessReplacement(
                ClusterBlueprint wanted, Map<String, Set<String>> running, Map<String, Set<String>> after) {
            running.forEach((pool, old) -> {
                if (recipe(pool, current).equals(recipe(pool, wanted))) {
                    assertThat(of(pool, after))
                            .as("guarantee 4: the machines of %s that stay", pool)
                            .filteredOn(old::contains)
                            .hasSize(Math.min(old.size(), of(pool, after).size()));
                }
            });
        }

        private static void assertPlanCameTrue(
                Plan plan, Map<String, Set<String>> before, Map<String, Set<String>> after) {
            List<String> happened = new ArrayList<>();
            before.forEach((pool, old) -> {
                Set<String> gone = new HashSet<>(old);
                gone.removeAll(of(pool, after));
                int deleted = Math.max(0, old.size() - of(pool, after).size());
                if (!gone.isEmpty()) {
                    happened.add(losses(pool, gone.size() - deleted, deleted));
                }
            });
            assertThat(plan.disruptions())
                    .as("guarantee 5: the plan's numbers are those that happen")
                    .map(told -> losses(told.pool(), told.machinesReplaced(), told.machinesDeleted()))
                    .containsExactlyInAnyOrderElementsOf(happened);
        }

        private static Map<String, Integer> sizes(ClusterBlueprint blueprint) {
            Map<String, Integer> sizes = new HashMap<>(Map.of(CONTROL_PLANE, blueprint.controlPlaneReplicas()));
            blueprint.workerPools().stream()
                    .filter(pool -> pool.replicas() > 0)
                    .forEach(pool -> sizes.put(pool.name(), pool.replicas()));
            return sizes;
        }

        private static String losses(String pool, int replaced, int deleted) {
            return pool + ": " + replaced + " replaced, " + deleted + " deleted";
        }

        /** Returns all of a blueprint that goes into the machines of a pool. */
        private static List<Object> recipe(String pool, ClusterBlueprint blueprint) {
            Object own = pool.equals(CONTROL_PLANE)
                    ? blueprint.patches()
                    : blueprint.workerPools().stream()
                            .filter(found -> found.name().equals(pool))
                            .map(WorkerPool::host)
                            .toList();
            return List.of(blueprint.kubernetesVersion(), blueprint.machine(), own);
        }

        private Map<String, Set<String>> running() {
            return byPool(all(Kind.MACHINE).stream()
                    .filter(machine -> !machine.nodeName().isEmpty()));
        }

        private Map<String, Set<String>> machines() {
            return byPool(all(Kind.MACHINE).stream());
        }

        private static Map<String, Set<String>> byPool(Stream<CapiObject> machines) {
            return machines.collect(groupingBy(
                    machine -> machine.isControlPlaneMachine()
                            ? CONTROL_PLANE
                            : machine.label(Keys.DEPLOYMENT_NAME).substring("lab-".length()),
                    mapping(CapiObject::uid, toSet())));
        }

        private static Set<String> of(String pool, Map<String, Set<String>> machines) {
            return machines.getOrDefault(pool, Set.of());
        }

        private Set<String> names(Kind kind) {
            return all(kind).stream().map(CapiObject::name).collect(toCollection(HashSet::new));
        }

        private List<CapiObject> all(Kind kind) {
            return lab.all(kind).inNamespace("default").list().stream()
                    .map(CapiObject::of)
                    .toList();
        }

        private void settle() {
            lab.simulation.awaitIdle(PATIENCE);
        }
    }
}
