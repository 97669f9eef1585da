package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PROFILE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.all;
import static dev.microvm.sdk.testing.Labs.leaders;
import static dev.microvm.sdk.testing.Labs.only;
import static dev.microvm.sdk.testing.Labs.patched;
import static dev.microvm.sdk.testing.Labs.resources;
import static dev.microvm.sdk.testing.Labs.settle;
import static dev.microvm.sdk.testing.Labs.workers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.infra.v1alpha1.InterfaceType;
import dev.microvm.sdk.model.infra.v1alpha1.NetworkInterface;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.MicrovmTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A mistake that hangs a real cluster hangs the simulated one, at the same point. */
@MicrovmTest
class HangsTest {
    private static final NetworkInterface TAP = NetworkInterface.builder()
            .guestDeviceName("eth1")
            .type(InterfaceType.TAP)
            .build();

    private static ClusterBlueprint withDevice(NetworkInterface device) {
        return SMALL.withMachine(PROFILE.withNetworkInterfaces(device));
    }

    private static ClusterBlueprint withKubeadm(String spec) {
        return patched(SMALL, Kind.CONTROL_PLANE, "lab-control-plane", "kubeadmConfigSpec: " + spec);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("macvtap", "Provisioning", withDevice(TAP.withType(InterfaceType.MACVTAP))),
                arguments("provider's own Pod", "Provisioning", SMALL.withHosts(Host.of("127.0.0.1:9090"))),
                arguments("has no port", "Provisioning", SMALL.withHosts(Host.of("host-a.example"))),
                arguments("microvmProxy", "Provisioning", SMALL.withProxy("proxy.example")),
                arguments("Secret \"tokens\" not found", "Provisioning", SMALL.withTokenSecret("tokens")),
                arguments("failed state", "Provisioning", SMALL.withMachine(PROFILE.withRootImage("node"))),
                arguments("no cloud-init", "Provisioned", withDevice(TAP.withGuestDeviceName("eth0"))),
                arguments("no gateway", "Provisioned", withDevice(TAP.withAddress("192.0.2.7/24"))),
                arguments("2 vCPUs", "Provisioned", SMALL.withMachine(PROFILE.withVcpu(1))),
                arguments("provider-id", "Provisioned", withKubeadm("{initConfiguration: null}")),
                arguments(
                        "super-admin.conf",
                        "Provisioned",
                        withKubeadm("{preKubeadmCommands: null, postKubeadmCommands: null}")),
                arguments(
                        "nothing answers",
                        "Provisioned",
                        withKubeadm("{files: null, preKubeadmCommands: null, postKubeadmCommands: null}")),
                arguments(
                        "another address",
                        "Provisioned",
                        patched(SMALL, Kind.MICROVM_CLUSTER, "lab", "controlPlaneEndpoint: {host: 192.0.2.99}")),
                arguments(
                        "Secret \"extra\" not found",
                        "Pending",
                        withKubeadm("{files: [{path: /a, contentFrom: {secret: {name: extra, key: a}}}]}")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void theFirstMachineStopsAndTheErrorsSayWhy(
            String words, String phase, ClusterBlueprint blueprint, FakeEnvironment fake) {
        settle(fake, blueprint);

        assertThat(leaders(fake)).extracting(CapiObject::phase).containsExactly(phase);
        assertThat(fake.simulation().errors()).anyMatch(error -> error.message().contains(words));
    }

    @Test
    void onlyTheFirstMachineWithAHostnameGetsANode(FakeEnvironment fake) {
        settle(fake, SMALL.withName("prod.eu"));

        assertThat(leaders(fake)).extracting(CapiObject::nodeName).containsExactly("prod");
        assertThat(workers(fake)).extracting(CapiObject::phase).containsExactly("Provisioned");
        assertThat(fake.simulation().errors()).singleElement().asString().contains("hostname \"prod\"");
    }

    @Test
    void anOutsideLoadBalancerNeedsNoKubeVip(FakeEnvironment fake) {
        settle(fake, SMALL.withExternalLoadBalancer(true));

        assertThat(all(fake, Kind.MACHINE)).extracting(CapiObject::phase).containsExactly("Running", "Running");
    }

    @Test
    void aRefusedCreateLeavesOnlyAFinalizerWhichThenHoldsTheDeletion(FakeEnvironment fake) {
        settle(fake, withDevice(TAP.withType(InterfaceType.MACVTAP)).withWorkerPools(List.of()));
        CapiObject refused = only(fake, Kind.MICROVM_MACHINE);
        assertThat(refused.finalizers()).containsExactly(Keys.MICROVM_FINALIZER);
        assertThat(refused.providerId()).isEmpty();
        assertThat(refused.legacyCondition("MicrovmReady").string("reason")).isIn("", "WaitingForBoostrapData");

        resources(fake, Kind.CLUSTER).delete("lab");
        settle(fake);

        assertThat(only(fake, Kind.MICROVM_MACHINE).isDeleting()).isTrue();
        assertThat(fake.simulation().errors()).singleElement().asString().contains("invalid request");
        assertThat(fake.simulation().errors())
                .extracting(SimulationError::kind, SimulationError::namespace, SimulationError::name)
                .containsExactly(tuple(
                        "MicrovmMachine",
                        "default",
                        only(fake, Kind.MICROVM_MACHINE).name()));
    }

    @Test
    void aHostThatCannotBeDialledFailsOnlyAtTheCreateAndSoLeavesAFinalizer(FakeEnvironment fake) {
        settle(fake, SMALL.withHosts(Host.of("host-a.example")).withWorkerPools(List.of()));

        assertThat(only(fake, Kind.MICROVM_MACHINE).finalizers()).containsExactly(Keys.MICROVM_FINALIZER);
    }

    @Test
    void mendingTheHostLetsARefusedCreateSucceedByItself(FakeEnvironment fake) {
        settle(fake, withDevice(TAP.withType(InterfaceType.MACVTAP)));

        fake.hosts().defaultProvider(VmProvider.CLOUD_HYPERVISOR);

        resources(fake, Kind.CLUSTER).await("lab", Conditions.ready(), Labs.PATIENCE);
        assertThat(fake.simulation().errors()).isEmpty();
    }

    @Test
    void deletingTheMicrovmClusterFirstStrandsTheMicrovms(FakeEnvironment fake) {
        settle(fake, SMALL);

        resources(fake, Kind.MICROVM_CLUSTER).delete("lab");
        resources(fake, Kind.CLUSTER).delete("lab");
        settle(fake);

        assertThat(fake.hosts().microvms()).hasSize(2);
        assertThat(only(fake, Kind.CLUSTER).condition("Deleting").string("reason"))
                .isEqualTo("WaitingForWorkersDeletion");
    }

    @Test
    void aHostLetsInOnlyItsOwnTokenAndCertificate(FakeEnvironment fake) {
        HostAccess access = fake.hosts()
                .host(HOST_A)
                .requireToken("hush")
                .requireClientCertificate()
                .access();

        settle(fake, SMALL.withHosts(Host.of(access.withToken("hush\n"))));
        assertThat(fake.hosts().microvms()).isEmpty();
        assertThat(fake.simulation().errors().toString())
                .contains("Unauthenticated")
                .doesNotContain("hush");

        settle(fake, SMALL.withHosts(Host.of(access)));
        assertThat(fake.hosts().microvms()).hasSize(2);
    }

    @Test
    void workersOfAnotherMinorVersionAreHeldBackInSilence(FakeEnvironment fake) {
        settle(fake, patched(SMALL, Kind.DEPLOYMENT, "lab-general", "template: {spec: {version: v1.32.0}}"));

        assertThat(workers(fake)).isEmpty();
        assertThat(only(fake, Kind.MACHINE_SET).condition("ScalingUp").string("message"))
                .contains("(\"KubeadmVersionSkew\" preflight check failed)");
    }

    @Test
    @MicrovmTest(clusterApi = "v1beta2")
    void aRootImageOlderThanItsVersionLooksLikeAnEndlessUpgrade(FakeEnvironment fake) {
        settle(fake, SMALL);

        settle(fake, SMALL.withKubernetesVersion("v1.34.1"));

        assertThat(only(fake, Kind.CONTROL_PLANE).tree().string("status", "version"))
                .isEqualTo("v1.33.4");
        assertThat(workers(fake)).extracting(CapiObject::version).containsExactly("v1.33.4");
    }

    @Test
    void losingTheOnlyControlPlaneMachineLeavesNothingToJoin(FakeEnvironment fake) {
        settle(fake, SMALL);

        resources(fake, Kind.MACHINE).delete(leaders(fake).get(0).name());
        settle(fake);

        assertThat(leaders(fake)).extracting(CapiObject::phase).containsExactly("Provisioned");
    }

    @Test
    void movingKubeVipToAnotherAddressCutsTheClusterOff(FakeEnvironment fake) {
        settle(fake, SMALL);

        settle(fake, SMALL.withControlPlaneEndpoint("192.0.2.26"));

        assertThat(only(fake, Kind.CLUSTER).holds("RemoteConnectionProbe")).isFalse();
    }

    @Test
    void overlappingRangesKeepNodesNotReady(FakeEnvironment fake) {
        settle(fake, SMALL.withPodCidrs("172.26.0.0/15"));

        assertThat(all(fake, Kind.MACHINE)).hasSize(2).noneMatch(machine -> machine.holds("NodeReady"));
    }

    @Test
    @MicrovmTest(release = "v0.4.0")
    void theFirstReleaseHasProviderIdsWithoutAHost(FakeEnvironment fake) {
        settle(fake, SMALL);

        assertThat(leaders(fake).get(0).providerId()).matches("microvm://[0-9A-Z]{26}");
        assertThat(fake.simulation().errors())
                .anyMatch(error -> error.message().endsWith("microvm://{{ ds.meta_data.instance_id }}"));
    }
}
