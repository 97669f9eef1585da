package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Labs.FULL;
import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.all;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.leaders;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.workers;
import static dev.microvm.sdk.testing.Labs.write;
import static dev.microvm.sdk.testing.simulation.Stage.CONTROL_PLANE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Takes the simulation through the scenarios that were recorded on the real controllers. It must write no condition
 * that they never wrote, and wherever a cluster came to rest it must have exactly the conditions that the real one had.
 */
@EnabledIfSystemProperty(named = "recordings", matches = ".+")
@ParameterizedClass(name = "{1}, in single steps: {2}")
@CsvSource({"v1beta1, 1.10.5, false", "v1beta1, 1.10.5, true", "v1beta2, 1.14.0, false", "v1beta2, 1.14.0, true"})
class RecordedConditionsTest {
    private static final ClusterBlueprint TWO_WORKERS = SMALL.withWorkerPools(WorkerPool.of("general", 2));
    private static final Map<String, Recording> RECORDINGS = new ConcurrentHashMap<>();

    @AutoClose
    private final Stage stage;

    private final FakeEnvironment fake;
    private final Simulation simulation;
    private final String release;
    private final boolean inSteps;
    private final Set<String> written = ConcurrentHashMap.newKeySet();
    private final Map<String, Unstructured> watched = new ConcurrentHashMap<>();
    private final Set<String> unrecorded = new TreeSet<>();
    private final SoftAssertions softly = new SoftAssertions();

    RecordedConditionsTest(String version, String release, boolean inSteps) {
        this.release = release;
        this.inSteps = inSteps;
        stage = new Stage(version);
        fake = stage.fake;
        simulation = stage.simulation;
        simulation.hold();
        for (Kind kind : Kind.values()) {
            resources(fake, kind).watch(event -> {
                CapiObject object = CapiObject.of(event.object());
                Recording.conditionsOf(object).forEach(written::add);
                watched.compute(object.uid(), (uid, old) -> event.deleted() ? null : event.object());
            });
        }
    }

    @AfterEach
    void deleteTheClusterAndExpectOnlyRealConditions() {
        resources(fake, Kind.CLUSTER).delete("lab");
        run();
        Set<Unstructured> left = Stream.of(Kind.values())
                .flatMap(kind -> resources(fake, kind).list().stream())
                .collect(Collectors.toSet());
        eventually(() -> assertThat(Set.copyOf(watched.values())).isEqualTo(left));

        Set<String> invented = new TreeSet<>(written);
        for (String scenario : List.of("life", "image", "nonode", "big", "down", "hostrace", "early")) {
            recording(scenario)
                    .replay(
                            Integer.MAX_VALUE,
                            object -> Recording.conditionsOf(object).forEach(invented::remove));
        }
        invented.removeAll(unrecorded);
        softly.assertThat(invented).as("written, but never recorded").isEmpty();
        softly.assertThat(written).as("written").isNotEmpty().containsAll(unrecorded);
        softly.assertAll();
    }

    @Test
    void life() {
        apply(TWO_WORKERS);
        expectAsRecorded("life", 58, 54);
        apply(TWO_WORKERS.withControlPlaneReplicas(3).withWorkerPools(WorkerPool.of("general", 3)));
        apply(TWO_WORKERS);
        apply(at("v1.34.1", TWO_WORKERS));
        expectAsRecorded("life", 249, 218);
    }

    @Test
    void image() {
        ClusterBlueprint broken = SMALL.withMachine(Labs.PROFILE.withRootImage("registry.example/typo:1.33.4"));
        fake.hosts().host(HOST_A).failPulls(broken.machine().rootImage());
        apply(broken);
        expectAsRecorded("image", 80, 60);
        apply(SMALL);
        resources(fake, Kind.MACHINE).delete(leaders(fake).get(0).name());
        run();
    }

    @Test
    void noNode() {
        write(fake, SMALL);
        SimulatedFault fault = simulation.blockJoins("default", "lab");
        run();
        expectAsRecorded("nonode", 70, 70);
        stage.patch(Kind.CONTROL_PLANE, CONTROL_PLANE, "kubeadmConfigSpec: {ntp: {enabled: true}}");
        run();
        expectAsRecorded("nonode", 200, 200);
        resources(fake, Kind.MACHINE).delete(leaders(fake).get(0).name());
        run();
        fault.undo();
        run();
    }

    @Test
    void big() {
        apply(TWO_WORKERS.withControlPlaneReplicas(3));
        apply(at("v1.34.1", TWO_WORKERS.withControlPlaneReplicas(3)));
        stage.addPoolHealthCheck("{}");
        stage.addFailedWorker();
        expectAsRecorded("big", 420, 410);
        stage.advance(Duration.ofMinutes(11));
        run();
        // The recording of 1.10.5 deletes the cluster before it has come to rest again.
        if (stage.layout == Layout.V1BETA2) {
            expectAsRecorded("big", 448, 436);
        }
    }

    @Test
    void early() {
        apply(SMALL);
        stage.rolloutAfter(Kind.DEPLOYMENT, Duration.ZERO);
        run();
        expectAsRecorded("early", 90, 88);
        stage.rolloutAfter(Kind.CONTROL_PLANE, Duration.ZERO);
        run();
        expectAsRecorded("early", 130, 120);
    }

    @Test
    void down() {
        apply(TWO_WORKERS);
        SimulatedFault fault = simulation.rejectAddon("default", "lab", "cni", "namespaces \"nowhere\" not found");
        run();
        expectAsRecorded("down", 45, 50);

        fault.undo();
        fault = simulation.blockDrains("default", "lab", "default/db-0", "db");
        apply(SMALL);
        expectAsRecorded("down", 80, 90);

        fault.undo();
        run();
        simulation.deleteNode("default", workers(fake).get(0).name());
        run();
        expectAsRecorded("down", 110, 115);

        resources(fake, Kind.MACHINE).delete(workers(fake).get(0).name());
        run();
        simulation.stopApiServer("default", "lab");
        run();
        // In the recording of 1.10.5, the API server went while the etcd member was being inspected through it.
        String raced =
                stage.pick("Etcd|\\(control plane\\) Machine newer (Ready|Available)|Plane.*MachinesReady", "$^");
        expectAsRecorded("down", 300, 300, raced);

        // The provider's resync fell within the recording of 1.14.0, but not within that of 1.10.5.
        stage.advance(Duration.ofMinutes(stage.layout == Layout.V1BETA1 ? 6 : 11));
        run();
        expectAsRecorded("down", 470, 463, stage.pick("older Etcd", "$^"));
    }

    @Test
    void missingSecret() {
        seenOnRealControllers(
                "KubeadmConfig older DataSecretAvailable False DataSecretGenerationFailed Warning",
                "KubeadmConfig older Ready False DataSecretGenerationFailed Warning");
        if (stage.layout == Layout.V1BETA1) {
            // The owners repeat the config's reason, which on v1beta2 they no longer read.
            Stream.of("Machine older BootstrapReady", "Machine older Ready")
                    .forEach(type -> seenOnRealControllers(type + " False DataSecretGenerationFailed Warning"));
            seenOnRealControllers(
                    "KubeadmControlPlane older MachinesReady False DataSecretGenerationFailed@Machine Warning");
        }
        write(fake, SMALL);
        stage.patch(
                Kind.CONTROL_PLANE,
                CONTROL_PLANE,
                "kubeadmConfigSpec: {users: [{name: a, passwdFrom: {secret: {name: extra, key: a}}}]}");
        run();
        resources(fake, Kind.SECRET)
                .create(Unstructured.of(ResourceTypes.SECRET, "extra").with("stringData", Map.of("a", "b")));
        run();
    }

    @Test
    void troubledNodes() {
        // Only 1.10.5 was recorded with a Node that had no Machine.
        seenOnRealControllers(
                "KubeadmControlPlane older ControlPlaneComponentsHealthy False ControlPlaneComponentsUnhealthy Error");
        // No recording has a host that is down, whose Nodes stop reporting.
        seenOnRealControllers("Machine older NodeHealthy Unknown NodeConditionsFailed");
        Stream.of("APIServer", "ControllerManager", "Scheduler", "Etcd")
                .forEach(pod ->
                        seenOnRealControllers("Machine older " + pod + "PodHealthy Unknown PodInspectionFailed"));
        apply(FULL.withWorkerPools(WorkerPool.of("general", 1)));
        List<SimulatedFault> faults = List.of(
                simulation.addNodeWithoutMachine("default", "lab", "old"),
                simulation.makeNodeNotReady("default", workers(fake).get(0).name()),
                simulation.blockJoins("default", "lab"));
        apply(FULL.withWorkerPools(WorkerPool.of("general", 2)));
        faults.forEach(SimulatedFault::undo);
        run();
        fake.hosts().host(HOST_B).takeDown();
        run();
        fake.hosts().host(HOST_B).bringUp();
        run();
    }

    /** Allows and expects conditions that no recording has, but which the real controllers wrote in the same situation. */
    private void seenOnRealControllers(String... conditions) {
        unrecorded.addAll(List.of(conditions));
    }

    private void apply(ClusterBlueprint blueprint) {
        write(fake, blueprint);
        run();
    }

    /** Single steps show the states that an owner skips when its machines are served first. */
    private void run() {
        boolean busy = inSteps;
        while (busy) {
            busy = simulation.step();
        }
        settle(fake);
    }

    private void expectAsRecorded(String scenario, int v1beta1Seconds, int v1beta2Seconds) {
        expectAsRecorded(scenario, v1beta1Seconds, v1beta2Seconds, "$^");
    }

    /** Compares with a moment of a recording, apart from the conditions in which a pattern is found. */
    private void expectAsRecorded(String scenario, int v1beta1Seconds, int v1beta2Seconds, String except) {
        int seconds = stage.layout == Layout.V1BETA1 ? v1beta1Seconds : v1beta2Seconds;
        Set<String> real = conditions(recording(scenario).replay(seconds, object -> {}).stream(), except);
        Set<String> simulated = conditions(Stream.of(Kind.values()).flatMap(kind -> all(fake, kind).stream()), except);
        softly.assertThat(real).as("%s at %d s", scenario, seconds).isNotEmpty();
        softly.assertThat(real.stream().filter(Predicate.not(simulated::contains)))
                .as("missing from %s at %d s", scenario, seconds)
                .isEmpty();
        softly.assertThat(simulated.stream().filter(Predicate.not(real::contains)))
                .as("added to %s at %d s", scenario, seconds)
                .isEmpty();
    }

    private static Set<String> conditions(Stream<CapiObject> objects, String except) {
        // In 1.10.5 an emptied MachineSet keeps whatever it last saw of its last machine, which is a matter of timing.
        return objects.filter(object -> !object.is(Kind.MACHINE_SET) || object.desiredReplicas() > 0)
                .flatMap(object -> Recording.conditionsOf(object)
                        .map(line -> (object.isControlPlaneMachine() ? "(control plane) " : "") + line))
                .filter(Pattern.compile(except).asPredicate().negate())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Recording recording(String scenario) {
        return RECORDINGS.computeIfAbsent(
                release + "-" + scenario + ".jsonl.gz",
                name -> Recording.read(Path.of(System.getProperty("recordings"), name)));
    }
}
