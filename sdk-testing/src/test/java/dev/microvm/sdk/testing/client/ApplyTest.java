package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ChangeAction;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Rule;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.apiserver.AdmissionRule;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApplyTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    private final Clusters clusters = lab.clusters;

    @Test
    void planShowsTheChangesAndMakesNone() {
        Plan plan = clusters.plan(LAB.withNamespace("edge"));

        assertThat(plan.changes())
                .extracting(Change::kind)
                .startsWith("Namespace")
                .endsWith("Cluster");
        assertThat(lab.writes()).isEmpty();
        assertThat(clusters.apply(LAB.withNamespace("edge")).lastStep().changes())
                .isEqualTo(plan.changes());
    }

    @Test
    void planOfManifestsIsThatOfTheirBlueprint() {
        assertThat(clusters.plan(LAB.render(ClusterApiVersion.V1BETA1))).isEqualTo(clusters.plan(LAB));
    }

    @Test
    void callersValidatorCanStopAnApply() {
        Rule never = Rule.of("acme-never", (object, context) -> context.error("", "not today"));
        Clusters strict = clusters.withValidator(
                        Validator.builder().addRule(never).build())
                .inNamespace("default");

        assertThatThrownBy(() -> strict.apply(LAB))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("[acme-never]");
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void repeatingWritesNothing() {
        lab.running(LAB);
        lab.server.clearRequests();

        assertThat(clusters.apply(LAB).lastStep().changes()).isEmpty();
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void addsResizesAndRemovesPools() {
        lab.running(LAB.withWorkerPools(WorkerPool.of("general", 2), WorkerPool.of("old", 1)));
        ClusterBlueprint changed = LAB.withWorkerPools(WorkerPool.of("general", 3), WorkerPool.of("new", 1));

        assertThat(clusters.plan(changed).changes())
                .filteredOn(change -> change.kind().equals("MachineDeployment"))
                .extracting(Change::toString)
                .containsExactly(
                        "update MachineDeployment lab-general: spec.replicas", "create MachineDeployment lab-new");
        assertThat(clusters.plan(changed).laterChanges())
                .extracting(Change::toString)
                .containsExactly("delete MachineDeployment lab-old");
        assertThat(clusters.plan(changed).changes())
                .filteredOn(change -> change.action().equals(ChangeAction.UPDATE))
                .flatMap(Change::fields)
                .containsExactly("spec.replicas");
        assertThat(lab.running(changed).status().pools()).containsOnlyKeys("general", "new");
        assertThat(lab.hosts.microvms()).hasSize(5);
    }

    @Test
    void readdedPoolWaitsForTheOldOneToBeDeleted() {
        lab.running(LAB);
        lab.simulation.hold();
        clusters.apply(LAB.withWorkerPools());

        ClusterHandle cluster = clusters.apply(LAB);
        assertThat(cluster.hasMoreSteps()).isTrue();
        lab.simulation.resume();

        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isEqualTo(2);
    }

    @Test
    void versionThatIsNoLongerServedDoesNotPassForAFinishedApply() {
        ClusterHandle cluster = lab.running(LAB);
        lab.server.faults().add(Fault.status(404).onKind("Cluster").always());

        assertThatThrownBy(cluster::hasMoreSteps)
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("is its CRD installed, and in this version?");
    }

    @Test
    void changedProfileReplacesEveryMachine() {
        lab.running(LAB);

        lab.running(LAB.withMachine(LAB.machine().withVcpu(4)));

        assertThat(lab.hosts.microvms()).hasSize(3).allMatch(vm -> vm.spec().vcpu() == 4);
    }

    @Test
    void blueprintWinsOverAnEarlierScale() {
        lab.running(LAB).scale("general", 4);

        assertThat(lab.running(LAB).status().workers().desired()).isEqualTo(2);
    }

    @Test
    void rotatesCredentialsWithoutShowingThem() {
        clusters.apply(withTokens(LAB, "-old", "host-a"));

        ClusterHandle cluster = clusters.apply(withTokens(LAB, "-new", "host-a"));

        assertThat(cluster.lastStep().changes())
                .extracting(Change::toString)
                .containsExactly("update Secret lab-host-tokens: data.host-a.example");
        assertThat(cluster.hosts())
                .containsExactly(HostAccess.ofPlaintext("host-a.example:9090").withToken("host-a-new"));
    }

    @Test
    void hostThatLeavesKeepsItsTokenWhileItHasMachines() {
        lab.hosts.host("host-c.example:9090").requireToken("host-c!");
        lab.running(withTokens(LAB, "!", "host-c"));

        ClusterHandle cluster = lab.running(withTokens(LAB, "!", "host-a", "host-b"));
        assertThat(cluster.hosts()).extracting(HostAccess::token).contains(Optional.of("host-c!"));
        cluster.delete();
        cluster.awaitDeleted(PATIENCE);

        lab.assertNothingIsLeft();
    }

    @Test
    void secretThatIsStillNamedIsNotPruned() {
        clusters.apply(withTokens(LAB, "!", "host-a"));

        clusters.apply(LAB.withTokenSecret("lab-host-tokens"));
        assertThat(lab.all(Kind.SECRET).list()).extracting(Resource::name).contains("lab-host-tokens");

        clusters.apply(LAB);
        assertThat(lab.all(Kind.SECRET).list()).extracting(Resource::name).doesNotContain("lab-host-tokens");
    }

    @Test
    void invalidBlueprintWritesNothing() {
        assertThatThrownBy(() -> clusters.apply(LAB.withMachine(LAB.machine().withMemoryMb(512))))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("memoryMb");
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void refusalOfTheLastObjectComesBeforeTheFirstWrite() {
        lab.server.addAdmissionRule(
                AdmissionRule.validating("quota.example.com", "Cluster", request -> request.deny("too many")));

        assertThatThrownBy(() -> clusters.apply(LAB)).hasMessageContaining("too many");
        assertThat(lab.objects()).isEmpty();
    }

    @Test
    void fieldThatTheInstalledReleaseWouldDropIsAnError() {
        ClusterBlueprint newer = LAB.withMachine(LAB.machine().withProvider(VmProvider.FIRECRACKER));
        try (Rig old = new Rig(ClusterApiVersion.V1BETA1, ProviderRelease.V0_8_0)) {
            assertThatThrownBy(() -> old.clusters.apply(newer))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("v0.8.0");

            old.server
                    .faults()
                    .add(Fault.status(403).onKind("CustomResourceDefinition").always());
            assertThatThrownBy(() -> old.clusters.apply(newer))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("spec.template.spec.provider: unknown field");
            assertThat(old.objects()).isEmpty();
        }
    }

    @Test
    void saysWhatIsNotInstalled() {
        try (FakeApiServer bare = FakeApiServer.start();
                FakeApiServer half = FakeApiServer.builder()
                        .clusterApi(ClusterApiVersion.V1BETA2)
                        .start()) {
            Map.of(bare, "Cluster API is not installed", half, "provider is not installed")
                    .forEach((server, why) -> {
                        try (MicrovmClient client =
                                MicrovmClient.builder().server(server.url()).build()) {
                            assertThatThrownBy(() -> client.clusters().apply(LAB))
                                    .isInstanceOf(NotFoundException.class)
                                    .hasMessageContaining(why);
                        }
                    });
        }
    }

    @Test
    void neverTakesAnotherClustersObject() {
        clusters.apply(LAB.withName("a").withWorkerPools(WorkerPool.of("b-c", 1)));

        assertThatThrownBy(() -> clusters.apply(LAB.withName("a-b")
                        .withControlPlaneEndpoint("192.0.2.26")
                        .withWorkerPools(WorkerPool.of("c", 1))))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("belongs to the cluster a");
    }

    @Test
    void takesExactlyOneCluster() {
        Manifests two = LAB.render(ClusterApiVersion.V1BETA1)
                .and(LAB.withName("other")
                        .withControlPlaneEndpoint("192.0.2.26")
                        .render(ClusterApiVersion.V1BETA1));

        assertThatThrownBy(() -> clusters.apply(two))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("exactly one cluster");
    }

    @Test
    void saysHowToApplyABlueprintFile() {
        assertThatThrownBy(() -> clusters.apply(Manifests.parse(BlueprintFiles.toYaml(LAB))))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("BlueprintFiles.read");
    }

    @Test
    void refusesToMoveAnEndpointThatIsInUse() {
        lab.running(LAB);
        lab.server.clearRequests();

        assertThatThrownBy(() -> clusters.apply(LAB.withControlPlaneEndpoint("192.0.2.99")))
                .isInstanceOf(InvalidException.class)
                .hasMessageContainingAll("Cannot change spec.controlPlaneEndpoint", "192.0.2.99:6443");
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void findsAndListsByNamespace() {
        clusters.apply(LAB);
        clusters.inNamespace("edge").apply(LAB.withName("far").withControlPlaneEndpoint("192.0.2.26"));

        assertThat(clusters.list()).extracting(ClusterHandle::name).containsExactly("lab");
        assertThat(clusters.listInAllNamespaces())
                .extracting(ClusterHandle::namespace)
                .containsExactly("default", "edge");
        assertThat(clusters.find("far")).isEmpty();
        assertThat(clusters.find("no/such name")).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clusters.inNamespace("edge").apply(LAB.withNamespace("other")));
    }
}
