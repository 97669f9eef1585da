package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Labs.FULL;
import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.HOST_C;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.all;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.leaders;
import static dev.microvm.sdk.testing.Labs.only;
import static dev.microvm.sdk.testing.Labs.patched;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.workers;
import static dev.microvm.sdk.testing.Labs.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class SimulationTest {
    @AutoClose
    private final FakeEnvironment fake;

    SimulationTest(String version) {
        fake = FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(version))
                .start();
    }

    private static String hostOf(CapiObject machine) {
        return ProviderId.parse(machine.providerId()).orElseThrow().endpoint();
    }

    @Test
    void aClusterComesUpWithEachMachineWhereTheRealControllersWouldPutIt() {
        settle(fake, FULL);

        assertThat(fake.simulation().errors()).isEmpty();
        assertThat(all(fake, Kind.MACHINE))
                .hasSize(8)
                .allMatch(machine -> machine.phase().equals("Running") && machine.holds("Ready"));
        assertThat(leaders(fake)).extracting(SimulationTest::hostOf).containsExactlyInAnyOrder(HOST_A, HOST_B, HOST_C);
        assertThat(workers(fake)).allSatisfy(worker -> {
            CRC32 checksum = new CRC32();
            checksum.update(worker.name().getBytes(UTF_8));
            assertThat(hostOf(worker)).isEqualTo(List.of(HOST_A, HOST_B, HOST_C).get((int) (checksum.getValue() % 3)));
        });
        assertThat(fake.hosts().microvms())
                .extracting(vm -> vm.spec().id())
                .containsExactlyInAnyOrderElementsOf(
                        all(fake, Kind.MACHINE).stream().map(CapiObject::name).toList());
        assertThat(only(fake, Kind.CLUSTER).holds("Available")).isTrue();
    }

    @Test
    void thingsHappenInTheOrderOfARealCluster() {
        fake.simulation().hold();
        write(fake, FULL);
        List<String> seen = new ArrayList<>();

        while (fake.simulation().step()) {
            Map<String, Boolean> facts = new LinkedHashMap<>();
            facts.put("provisioned", only(fake, Kind.CLUSTER).phase().equals("Provisioned"));
            facts.put(
                    "kubeconfig",
                    resources(fake, Kind.SECRET).find("lab-kubeconfig").isPresent());
            facts.put("workers pending", workers(fake).size() == 5);
            facts.put(
                    "first node",
                    leaders(fake).stream()
                            .anyMatch(machine -> !machine.nodeName().isEmpty()));
            facts.put(
                    "worker data",
                    workers(fake).stream().anyMatch(machine -> machine.isTrue(StatusField.BOOTSTRAP_DATA_CREATED)));
            facts.keySet().stream()
                    .filter(fact -> facts.get(fact) && !seen.contains(fact))
                    .limit(1)
                    .forEach(seen::add);
            assertThat(leaders(fake))
                    .filteredOn(machine -> machine.nodeName().isEmpty())
                    .hasSizeLessThan(2);
        }

        assertThat(seen).containsExactly("provisioned", "kubeconfig", "workers pending", "first node", "worker data");
    }

    @Test
    void anUpgradeStaysWithinItsSurgeAndHoldsWorkersBackUntilTheControlPlaneIsDone() {
        settle(fake, FULL);
        fake.simulation().hold();
        write(fake, at("v1.34.1", FULL));

        while (fake.simulation().step()) {
            List<CapiObject> leaders = leaders(fake);
            List<CapiObject> workers = workers(fake);
            assertThat(leaders).hasSizeBetween(3, 4);
            assertThat(workers)
                    .hasSizeLessThan(7)
                    .filteredOn(machine -> machine.holds("Available"))
                    .hasSizeGreaterThan(4);
            if (leaders.stream().anyMatch(machine -> machine.version().equals("v1.33.4"))) {
                assertThat(workers).extracting(CapiObject::version).containsOnly("v1.33.4");
            }
        }

        assertThat(all(fake, Kind.MACHINE))
                .hasSize(8)
                .extracting(CapiObject::version)
                .containsOnly("v1.34.1");
        assertThat(leaders(fake)).extracting(SimulationTest::hostOf).doesNotHaveDuplicates();
        assertThat(fake.hosts().microvms()).hasSize(8);
    }

    @Test
    void withoutACniNodesStayNotReadyAndAPoolCannotRoll() {
        ClusterBlueprint bare = SMALL.withAddons(List.of());
        settle(fake, bare);
        assertThat(all(fake, Kind.MACHINE))
                .allMatch(machine -> machine.phase().equals("Running") && !machine.holds("NodeReady"));

        settle(fake, bare.withWorkerPools(WorkerPool.of("general", 1).withMachine(Labs.PROFILE.withVcpu(4))));
        assertThat(workers(fake)).hasSize(2);

        fake.simulation().installCni("default", "lab");
        settle(fake);
        assertThat(workers(fake))
                .singleElement()
                .matches(machine -> machine.holds("NodeReady") && machine.holds("UpToDate"));
    }

    @Test
    void editingATemplateInPlaceReplacesNothing() {
        settle(fake, SMALL);
        List<Microvm> before = fake.hosts().microvms();

        for (CapiObject template : all(fake, Kind.MICROVM_TEMPLATE)) {
            resources(fake, Kind.MICROVM_TEMPLATE)
                    .patch(template.name(), Patch.merge(Tree.EMPTY.withAt(4, "spec", "template", "spec", "vcpu")));
        }
        settle(fake);

        assertThat(fake.hosts().microvms()).isEqualTo(before);
    }

    @Test
    void aMarkedMachineGoesFirstWhenAPoolShrinks() {
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 3)));
        String marked = workers(fake).get(2).name();
        resources(fake, Kind.MACHINE).edit(marked, machine -> machine.withAnnotation(Keys.DELETE_MACHINE, ""));

        resources(fake, Kind.DEPLOYMENT).scale("lab-general", 2);
        settle(fake);

        assertThat(workers(fake)).hasSize(2).extracting(CapiObject::name).doesNotContain(marked);
    }

    @Test
    void onDeleteReplacesOnlyTheMachinesThatSomeoneDeletes() {
        String strategy = Layout.of(only(settled(), Kind.CLUSTER).tree()).orElseThrow() == Layout.V1BETA1
                ? "{strategy: {type: OnDelete, rollingUpdate: null}}"
                : "{rollout: {strategy: {type: OnDelete, rollingUpdate: null}}}";
        resources(fake, Kind.DEPLOYMENT).patch("lab-general", Patch.merge(Tree.of("spec", Yaml.readTree(strategy))));
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 2).withMachine(Labs.PROFILE.withVcpu(4))));
        assertThat(workers(fake)).hasSize(2).noneMatch(machine -> machine.holds("UpToDate"));

        resources(fake, Kind.MACHINE).delete(workers(fake).get(0).name());
        settle(fake);

        assertThat(workers(fake))
                .extracting(machine -> machine.holds("UpToDate"))
                .containsExactlyInAnyOrder(true, false);
    }

    private FakeEnvironment settled() {
        settle(fake, SMALL.withWorkerPools(WorkerPool.of("general", 2)));
        return fake;
    }

    @Test
    void deletingTheClusterTakesWorkersThenTheControlPlaneThenTheRest() {
        settle(fake, FULL);
        fake.simulation().hold();
        resources(fake, Kind.CLUSTER).delete("lab");

        while (fake.simulation().step()) {
            if (!workers(fake).isEmpty()) {
                assertThat(leaders(fake)).hasSize(3).noneMatch(CapiObject::isDeleting);
            }
            if (!fake.hosts().microvms().isEmpty()) {
                assertThat(all(fake, Kind.MICROVM_CLUSTER)).hasSize(1);
            }
        }

        assertThat(fake.hosts().microvms()).isEmpty();
        assertThat(Stream.of(Kind.values()).flatMap(kind -> all(fake, kind).stream()))
                .extracting(CapiObject::name)
                .containsExactly("lab-addons", "lab-addon-cni");
    }

    @Test
    void aPauseBlocksEvenADeletion() {
        settle(fake, SMALL);
        settle(fake, patched(SMALL, Kind.CLUSTER, "lab", "paused: true"));

        resources(fake, Kind.CLUSTER).delete("lab");
        settle(fake);
        assertThat(fake.hosts().microvms()).hasSize(2);
        assertThat(only(fake, Kind.CONTROL_PLANE).holds("Paused")).isTrue();

        resources(fake, Kind.CLUSTER).patch("lab", Patch.merge(Tree.of("spec", Tree.of("paused", false))));
        settle(fake);
        assertThat(fake.hosts().microvms()).isEmpty();
    }

    @Test
    void aMicrovmThatVanishedIsMadeAgain() {
        settle(fake, SMALL);
        String before = workers(fake).get(0).providerId();

        fake.hosts().host(HOST_A).vanish(ProviderId.parse(before).orElseThrow().uid());
        settle(fake);

        assertThat(fake.hosts().microvms()).hasSize(2);
        assertThat(workers(fake).get(0).providerId()).isNotEqualTo(before);
    }

    @Test
    void theControllersSurviveFailingWrites() {
        fake.simulation().hold();
        write(fake, FULL);
        fake.apiServer()
                .faults()
                .add(Fault.status(403)
                        .onVerb("create")
                        .onKind("Machine")
                        .times(2)
                        .includingUnobserved());
        fake.simulation().resume();

        resources(fake, Kind.DEPLOYMENT).await("lab-general", Conditions.isTrue("Available"), Labs.PATIENCE);
        settle(fake);

        assertThat(fake.apiServer().faults().spent()).isTrue();
        assertThat(all(fake, Kind.MICROVM_MACHINE)).hasSize(8);
    }

    @Test
    void aHealthCheckCountsItsMachinesAndGoesWithTheCluster() {
        settle(fake, SMALL);
        Resources<Unstructured> checks = resources(fake, Kind.HEALTH_CHECK);
        checks.create(Unstructured.of(checks.type(), "pool")
                .with(
                        "spec",
                        Tree.of(
                                "clusterName",
                                "lab",
                                "selector",
                                Tree.of("matchLabels", Tree.of(Keys.DEPLOYMENT_NAME, "lab-general")))));
        settle(fake);
        assertThat(checks.get("pool").get("status", "currentHealthy")).contains(1L);

        resources(fake, Kind.CLUSTER).delete("lab");
        settle(fake);
        assertThat(checks.list()).isEmpty();
    }
}
