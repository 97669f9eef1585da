package dev.microvm.sdk.testing.diagnosis;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PROFILE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.patched;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import dev.microvm.sdk.testing.RbacTable;
import dev.microvm.sdk.testing.apiserver.Fault;
import dev.microvm.sdk.testing.simulation.SimulatedFault;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@MicrovmTest
class DiagnosisTest {
    private static final ClusterBlueprint REFUSED =
            SMALL.withMachine(Labs.MACVTAP.withProvider(VmProvider.FIRECRACKER));
    private static final ClusterBlueprint MACVTAP = SMALL.withMachine(Labs.MACVTAP);

    /** Runs a diagnosis, and checks its requests against the permissions that the manual lists. */
    private static Diagnosis diagnose(FakeEnvironment fake) {
        Diagnosis diagnosis = RbacTable.DIAGNOSIS.check(
                fake.apiServer(), "diagnose", fake.client().clusters().named("lab")::diagnose);
        assertThat(fake.apiServer().requests())
                .filteredOn(request -> request.verb().equals("create"))
                .allMatch(request -> request.parameter("dryRun").isPresent());
        return diagnosis;
    }

    private static void startLongAgo(FakeEnvironment fake) {
        fake.apiServer().clock().set(Instant.now().minus(Duration.ofHours(1)));
    }

    private static void stepUntil(FakeEnvironment fake, ClusterBlueprint blueprint, BooleanSupplier reached) {
        fake.simulation().hold();
        write(fake, blueprint);
        while (!reached.getAsBoolean()) {
            assertThat(fake.simulation().step()).isTrue();
        }
    }

    private static Arguments fault(CauseCode code, String evidence, Consumer<FakeEnvironment> stage) {
        return arguments(code, evidence, stage);
    }

    private static Arguments fault(CauseCode code, String evidence, ClusterBlueprint blueprint) {
        return fault(code, evidence, fake -> settle(fake, blueprint));
    }

    /** With the provider down nothing moves, so the cluster shows a symptom too. */
    private static Arguments providerFault(CauseCode code, String evidence, String podStatus) {
        return fault(code, evidence, fake -> {
            fake.simulation().hold();
            write(fake, SMALL);
            ProviderPods.report(fake, podStatus);
            ProviderPods.warn(fake, "FailedMount", ProviderPods.NO_CERTIFICATE);
            fake.apiServer()
                    .faults()
                    .add(Fault.webhookRefusesConnections()
                            .onKind("MicrovmCluster")
                            .always());
        });
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault(
                        CauseCode.MISSING_CRD,
                        "MicrovmMachine ",
                        fake -> fake.client()
                                .resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION)
                                .delete("microvmmachines.infrastructure.cluster.x-k8s.io")),
                providerFault(CauseCode.PROVIDER_CRASHING, "OOMKilled", ProviderPods.CRASHING),
                providerFault(CauseCode.PROVIDER_IMAGE_PULL, "ImagePullBackOff", ProviderPods.PULLING),
                providerFault(CauseCode.PROVIDER_CERTIFICATE, "capmvm-webhook-service-cert", ProviderPods.CREATING),
                providerFault(CauseCode.PROVIDER_NOT_RUNNING, "0/1 nodes", ProviderPods.UNSCHEDULED),
                fault(
                        CauseCode.WEBHOOK_UNREACHABLE,
                        "not found",
                        fake -> fake.apiServer()
                                .faults()
                                .add(Fault.webhookServiceMissing().always())),
                fault(CauseCode.PAUSED, "spec.paused", patched(SMALL, Kind.CLUSTER, "lab", "paused: true")),
                fault(CauseCode.MISSING_OBJECT, "no Cluster default/lab", fake -> settle(fake)),
                fault(
                        CauseCode.MISSING_OBJECT,
                        "MicrovmCluster typo",
                        patched(SMALL, Kind.CLUSTER, "lab", "infrastructureRef: {name: typo}")),
                fault(
                        CauseCode.MISSING_OBJECT,
                        "MicrovmMachineTemplate typo",
                        patched(
                                SMALL,
                                Kind.DEPLOYMENT,
                                "lab-general",
                                "template: {spec: {infrastructureRef: {name: typo}}}")),
                fault(CauseCode.MISSING_SECRET, "Secret identity", SMALL.withTlsSecret("identity")),
                fault(CauseCode.MISSING_SECRET_KEY, "no key host-a.example;", fake -> {
                    fake.hosts().host(HOST_A).requireToken("hush");
                    resources(fake, Kind.SECRET)
                            .create(Unstructured.of(ResourceTypes.SECRET, "tokens")
                                    .with("stringData", Map.of("host-a", "hush")));
                    fake.hosts().defaultProvider(VmProvider.CLOUD_HYPERVISOR);
                    settle(fake, MACVTAP.withTokenSecret("tokens"));
                }),
                fault(CauseCode.DELETION_HELD, "never got a microVM", fake -> {
                    settle(fake, MACVTAP);
                    resources(fake, Kind.CLUSTER).delete("lab");
                    settle(fake);
                }),
                fault(CauseCode.DELETION_HELD, HOST_A + " has not confirmed the deletion", fake -> {
                    settle(fake, SMALL);
                    fake.hosts().host(HOST_A).takeDown();
                    resources(fake, Kind.CLUSTER).delete("lab");
                    settle(fake);
                }),
                fault(CauseCode.SPEC_REFUSED, "networkInterfaces[0].type", MACVTAP),
                fault(CauseCode.CREATE_FAILING, "no provider id on " + HOST_A, fake -> {
                    fake.hosts().host(HOST_A).takeDown();
                    settle(fake, SMALL);
                }),
                fault(CauseCode.CREATE_FAILING, "microvmProxy", MACVTAP.withProxy("proxy.example")),
                fault(CauseCode.CREATE_FAILING, "lab-general", fake -> {
                    fake.hosts().defaultProvider(VmProvider.CLOUD_HYPERVISOR);
                    settle(fake, MACVTAP);
                    fake.hosts().host(HOST_A).takeDown();
                    settle(fake, MACVTAP.withWorkerPools(WorkerPool.of("general", 2)));
                }),
                fault(CauseCode.MICROVM_FAILED, "rootVolume.image", SMALL.withMachine(PROFILE.withRootImage("node"))),
                fault(
                        CauseCode.VERSION_SKEW,
                        "needs machines of v1.32.0",
                        patched(SMALL, Kind.DEPLOYMENT, "lab-general", "template: {spec: {version: v1.32.0}}")),
                fault(CauseCode.VERSION_SKEW, "root image runs v1.33.4", SMALL.withKubernetesVersion("v1.34.1")),
                fault(
                        CauseCode.WAITING_FOR_INFRASTRUCTURE,
                        "controlPlaneEndpoint",
                        patched(SMALL, Kind.MICROVM_CLUSTER, "lab", "controlPlaneEndpoint: null")),
                fault(
                        CauseCode.WAITING_FOR_INFRASTRUCTURE,
                        "waits for Cluster API",
                        fake -> stepUntil(fake, SMALL, () -> true)),
                fault(CauseCode.MICROVM_PENDING, "pending on " + HOST_A, fake -> {
                    fake.hosts().host(HOST_A).holdCreates();
                    settle(fake, SMALL);
                }),
                fault(
                        CauseCode.NO_NODE,
                        "provider-id",
                        patched(
                                SMALL,
                                Kind.CONTROL_PLANE,
                                "lab-control-plane",
                                "kubeadmConfigSpec: {initConfiguration: null}")),
                fault(
                        CauseCode.WAITING_FOR_BOOTSTRAP_DATA,
                        "no bootstrap Secret",
                        fake -> stepUntil(fake, SMALL, () -> !Labs.leaders(fake).isEmpty())),
                fault(CauseCode.NO_CNI, "No ClusterResourceSet", SMALL.withAddons(List.of())),
                fault(CauseCode.NO_CNI, "No ClusterResourceSet selects", fake -> {
                    settle(fake, SMALL.withAddons(List.of()));
                    fake.apiServer().faults().add(Fault.webhookFailsOpen());
                    resources(fake, Kind.RESOURCE_SET)
                            .create(
                                    Unstructured.of(Kind.RESOURCE_SET.type(Labs.layout(fake)), "empty")
                                            .with(
                                                    "spec",
                                                    Yaml.readTree(
                                                            "{clusterSelector: {matchLabels: {}}, resources: [{kind: Secret, name: cni}]}")));
                }),
                fault(
                        CauseCode.NODE_NOT_READY,
                        "Node lab-general",
                        SMALL.withWorkerPools(WorkerPool.of("general", 1)
                                .withMachine(PROFILE.withVolumes(Volume.builder()
                                        .id("modules")
                                        .image("registry.example/modules:5.10.77")
                                        .mountPoint("/lib/modules/5.10.77")
                                        .build())))),
                fault(CauseCode.STEPS_PENDING, "lab-general", fake -> {
                    fake.client().clusters().apply(SMALL).awaitReady(Labs.PATIENCE);
                    fake.client().clusters().apply(Labs.at("v1.34.1", SMALL));
                    settle(fake);
                }),
                fault(CauseCode.WAITING_FOR_CONTROLLERS, "the provider has not taken it up", fake -> {
                    resources(fake, Kind.SECRET)
                            .create(Unstructured.of(ResourceTypes.SECRET, "identity")
                                    .with(
                                            "stringData",
                                            Map.of("tls.crt", "hush", "tls.key", "hush", "ca.crt", "hush")));
                    settle(fake, SMALL.withTlsSecret("identity"));
                }),
                fault(CauseCode.WAITING_FOR_CONTROLLERS, "wants 2", fake -> {
                    settle(fake, SMALL);
                    stepUntil(fake, SMALL.withWorkerPools(WorkerPool.of("general", 2)), () -> true);
                }));
    }

    static Stream<Arguments> faultsOnBothVersions() {
        return ClusterApiVersion.known().stream()
                .flatMap(version ->
                        faults().map(fault -> arguments(version, fault.get()[0], fault.get()[1], fault.get()[2])));
    }

    @ParameterizedTest(name = "{1}, by \"{2}\", on {0}")
    @MethodSource("faultsOnBothVersions")
    void eachCauseIsRankedFirst(
            ClusterApiVersion version, CauseCode code, String evidence, Consumer<FakeEnvironment> stage) {
        try (FakeEnvironment fake =
                FakeEnvironment.builder().clusterApi(version).start()) {
            startLongAgo(fake);
            stage.accept(fake);

            Diagnosis diagnosis = diagnose(fake);

            assertThat(diagnosis.causes()).as("%s", diagnosis).first().satisfies(cause -> {
                assertThat(cause.code()).isEqualTo(code);
                assertThat(cause.stuck()).isTrue();
                assertThat(cause.evidence()).anyMatch(item -> item.contains(evidence));
            });
            assertThat(diagnosis.toString()).doesNotContain("hush");
        }
    }

    @Test
    void aHealthyClusterHasNoCausesWhateverWarningsHavePassed(FakeEnvironment fake) {
        startLongAgo(fake);
        settle(fake, SMALL);
        ProviderPods.report(fake, ProviderPods.READY);
        ProviderPods.warn(fake, "FailedMount", ProviderPods.NO_CERTIFICATE);
        ProviderPods.warn(fake, "Failed", "Failed to pull image: pull QPS exceeded");
        ProviderPods.warn(fake, "default", "FailedCreate", "failed calling webhook \"a\": connection refused");

        assertThat(diagnose(fake)).isEqualTo(Diagnosis.empty());
    }

    @Test
    void noMomentOfANormalLifeIsTakenForStuck(FakeEnvironment fake) {
        fake.simulation().hold();
        Set<CauseCode> waits = new HashSet<>();
        Runnable watch = () -> {
            while (fake.simulation().step()) {
                Diagnosis diagnosis = diagnose(fake);
                assertThat(diagnosis.causes()).noneMatch(cause -> cause.stuck());
                diagnosis.causes().forEach(cause -> waits.add(cause.code()));
            }
        };

        fake.client().clusters().apply(SMALL);
        watch.run();
        for (int step = 0; step < 2; step++) {
            fake.client().clusters().apply(Labs.at("v1.34.1", SMALL));
            watch.run();
        }

        assertThat(waits)
                .contains(
                        CauseCode.WAITING_FOR_INFRASTRUCTURE,
                        CauseCode.WAITING_FOR_BOOTSTRAP_DATA,
                        CauseCode.DELETION_HELD)
                .doesNotContain(CauseCode.API_SERVER_UNREACHABLE, CauseCode.NODE_WITHOUT_MACHINE);
        assertThat(diagnose(fake).healthy()).isTrue();
    }

    @Test
    void aSharedHostnameIsBlamedOnlyForTheMachinesAfterTheFirst(FakeEnvironment fake) {
        ClusterHandle cluster = fake.client().clusters().named("prod.eu");
        stepUntil(fake, SMALL.withName("prod.eu"), () -> !Labs.leaders(fake).isEmpty());
        SimulatedFault slowBoot = fake.simulation().blockJoins("default", "prod.eu");
        settle(fake);
        assertThat(cluster.diagnose().causes())
                .noneMatch(Cause::stuck)
                .extracting(Cause::code)
                .contains(CauseCode.NO_NODE);

        slowBoot.undo();
        settle(fake);

        assertThat(cluster.diagnose().causes()).first().satisfies(cause -> {
            assertThat(cause.code()).isEqualTo(CauseCode.NO_NODE);
            assertThat(cause.stuck()).isTrue();
            assertThat(cause.evidence().get(0)).contains("hostname");
        });
    }

    @Test
    void aHostThatNeedsNoTokenIsNotBlamedForARefusedSpec(FakeEnvironment fake) {
        resources(fake, Kind.SECRET)
                .create(Unstructured.of(ResourceTypes.SECRET, "tokens").with("stringData", Map.of("other", "hush")));
        settle(fake, REFUSED.withTokenSecret("tokens"));

        assertThat(diagnose(fake).causes()).extracting(Cause::code).startsWith(CauseCode.SPEC_REFUSED);
    }

    @Test
    void aSpecThatOnlySomeHostsRefuseLeavesTheHostInDoubtToo(FakeEnvironment fake) {
        fake.hosts().defaultProvider(VmProvider.CLOUD_HYPERVISOR).host(HOST_A).takeDown();
        settle(fake, MACVTAP);

        assertThat(diagnose(fake).causes())
                .noneMatch(Cause::stuck)
                .extracting(Cause::code)
                .startsWith(CauseCode.SPEC_REFUSED, CauseCode.CREATE_FAILING);
    }

    @Test
    void aSpecThatEveryHostRefusesIsStuckAtOnceAndClearsTheHost(FakeEnvironment fake) {
        settle(fake, REFUSED);

        Diagnosis diagnosis = diagnose(fake);

        assertThat(diagnosis.stuck()).isTrue();
        assertThat(diagnosis.causes())
                .extracting(Cause::code)
                .startsWith(CauseCode.SPEC_REFUSED)
                .doesNotContain(CauseCode.CREATE_FAILING);
    }

    @ParameterizedTest
    @CsvSource({"Machine, MissingObject", "Cluster, MissingObject", "MicrovmMachine, MissingSecret"})
    void whatIsDeletedWhileItIsBeingReadIsNotTakenForMissing(String lastRead, String code, FakeEnvironment fake) {
        ClusterHandle cluster = fake.client()
                .clusters()
                .apply(SMALL.withHosts(Host.of(HostAccess.ofPlaintext(HOST_A).withToken("hush"))));
        cluster.awaitReady(Labs.PATIENCE);
        AtomicBoolean deleted = new AtomicBoolean();
        try (MicrovmClient overtaken = MicrovmClient.builder()
                .kubeconfigText(fake.kubeconfig())
                .callListener(call -> {
                    if (call.kind().equals(lastRead) && !deleted.getAndSet(true)) {
                        cluster.delete();
                        cluster.awaitDeleted(Labs.PATIENCE);
                    }
                })
                .build()) {
            assertThat(overtaken.clusters().named("lab").diagnose().causes())
                    .extracting(Cause::code)
                    .doesNotContain(CauseCode.of(code));
        }
        assertThat(cluster.delete()).isTrue();
    }

    @Test
    void aCniThatAKubeadmCommandInstallsIsGivenItsTime(FakeEnvironment fake) {
        // Overlapping ranges keep the Nodes as they are before the CNI has started.
        settle(
                fake,
                patched(
                        SMALL.withAddons(List.of()).withPodCidrs("172.26.0.0/15"),
                        Kind.CONTROL_PLANE,
                        "lab-control-plane",
                        "kubeadmConfigSpec: {postKubeadmCommands: [kubectl apply -f kube-flannel.yml]}"));

        assertThat(diagnose(fake).causes()).isNotEmpty().noneMatch(Cause::stuck);
    }

    @Test
    void whatMayNotBeReadIsListedAndNotTakenForMissing(FakeEnvironment fake) {
        settle(fake, SMALL.withTlsSecret("identity"));
        Stream.of("Secret", "Deployment")
                .forEach(kind -> fake.apiServer()
                        .faults()
                        .add(Fault.status(403).onKind(kind).always()));

        Diagnosis diagnosis = diagnose(fake);

        assertThat(diagnosis.notChecked()).containsExactly("the provider's Deployment", "Secrets in default");
        assertThat(diagnosis.causes()).extracting(Cause::code).doesNotContain(CauseCode.MISSING_SECRET);
    }

    @Test
    void withoutTheRightToProbeOnlyAFreshWarningShowsThatAWebhookIsDown(FakeEnvironment fake) {
        String failure = "Internal error occurred: failed calling webhook \"a\": connection refused";
        startLongAgo(fake);
        stepUntil(fake, SMALL, () -> true);
        fake.apiServer()
                .faults()
                .add(Fault.status(403).onKind("MicrovmCluster").onVerb("create").always());

        ProviderPods.warn(fake, "default", "Old", failure);
        assertThat(diagnose(fake).causes()).extracting(Cause::code).doesNotContain(CauseCode.WEBHOOK_UNREACHABLE);

        fake.apiServer().clock().set(Instant.now());
        ProviderPods.warn(fake, "default", "New", failure);
        assertThat(diagnose(fake).causes()).extracting(Cause::code).startsWith(CauseCode.WEBHOOK_UNREACHABLE);
    }

    @Test
    void aWaitThatTimesOutCarriesTheDiagnosis(FakeEnvironment fake) {
        settle(fake, MACVTAP);

        assertThatExceptionOfType(ClusterTimeoutException.class)
                .isThrownBy(() -> fake.client().clusters().named("lab").awaitRunning(Duration.ofMillis(1)))
                .withMessageContaining("macvtap")
                .satisfies(timeout -> assertThat(timeout.diagnosis()
                                .orElseThrow()
                                .causes()
                                .get(0)
                                .code())
                        .isEqualTo(CauseCode.SPEC_REFUSED));
    }
}
