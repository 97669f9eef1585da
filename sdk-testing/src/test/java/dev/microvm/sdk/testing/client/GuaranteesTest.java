package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.HOST_B;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.PROFILE;
import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.Labs;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user sees of each guarantee in docs/clusters.md, from the call to the machines. */
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class GuaranteesTest {
    private static final ClusterBlueprint NEWER = at("v1.34.1", SMALL);
    private static final String MISSING = "registry.example/missing:1";

    @AutoClose
    private final Rig lab;

    private final ClusterApiVersion version;

    GuaranteesTest(String name) {
        version = ClusterApiVersion.of(name);
        lab = new Rig(version);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void scaleOutlivesTheDeferredStepOfAnEarlierApply(int size) {
        lab.running(SMALL);
        ClusterHandle cluster = lab.clusters.apply(NEWER.withWorkerPools(WorkerPool.of("general", 2)));

        cluster.scale("general", size);

        assertThat(cluster.awaitReady(PATIENCE).workers().ready()).isEqualTo(size);
    }

    @Test
    void copyOfOurObjectIsNotOurs() {
        lab.running(withTokens(SMALL, "!", "host-a"));
        Resources<Unstructured> secrets = lab.all(Kind.SECRET).inNamespace("default");
        secrets.create(secrets.get("lab-host-tokens").withName("copy").without("metadata", "resourceVersion"));

        assertThat(lab.clusters.plan(withTokens(SMALL, "!", "host-a")).changes())
                .isEmpty();
        remove(lab.clusters.named("lab"));

        assertThat(lab.objects()).extracting(CapiObject::name).containsExactly("copy");
    }

    @Test
    void clustersOfOneNameShareAnObjectUntilTheLastGoes() {
        Manifests shared =
                Manifests.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: default}}");
        List<ClusterHandle> clusters = Stream.of(
                        SMALL.withNamespace("team-a"),
                        SMALL.withNamespace("team-b").withControlPlaneEndpoint("192.0.2.26"))
                .map(team -> lab.clusters.apply(team.render(version).and(shared)))
                .toList();
        clusters.forEach(cluster -> cluster.awaitRunning(PATIENCE));

        remove(clusters.get(1));
        assertThat(lab.all(Kind.CONFIG_MAP).inNamespace("default").find("shared"))
                .isPresent();
        remove(clusters.get(0));

        lab.assertNothingIsLeft();
    }

    @Test
    void clusterOfAnotherProviderIsNotDeleted() {
        Resources<Unstructured> clusters = lab.all(Kind.CLUSTER).inNamespace("default");
        Tree reference = Kind.MICROVM_CLUSTER.reference(Layout.of(version), "x").with("kind", "DockerCluster");
        clusters.create(Unstructured.of(clusters.type(), "x").with("spec", Tree.of("infrastructureRef", reference)));

        assertThatThrownBy(lab.clusters.named("x")::delete)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("DockerCluster");
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void adoptionReplacesNoMachineAndRemovesTheKeyThatTheBlueprintLacks() {
        lab.runningFromAnotherTool(
                SMALL.toBuilder().addSshKey("ops", "ssh-ed25519 AAAA ops").build());
        lab.all(Kind.MICROVM_CLUSTER).inNamespace("default").edit("lab", stored -> stored.withLabel("theirs", "yes"));
        List<String> before = machines();

        ClusterHandle cluster = lab.running(SMALL);

        Unstructured stored = lab.all(Kind.MICROVM_CLUSTER).list().get(0);
        assertThat(stored.get("spec", "sshPublicKeys")).isEmpty();
        assertThat(stored.labels()).containsKey("theirs");
        assertThat(cluster.lastStep().warnings())
                .anyMatch(warning -> warning.contains("keep it until they are replaced"));
        assertThat(machines()).isEqualTo(before);
    }

    @Test
    void blueprintThatMatchesAnUpgradeChangesNothing() {
        ClusterHandle cluster = lab.running(SMALL);
        cluster.upgrade(Upgrade.of("v1.34.1", image("v1.34.1")));
        cluster.awaitReady(PATIENCE);

        assertThat(lab.clusters.plan(NEWER).changes()).isEmpty();
    }

    @Test
    void applyRefusesToTakeMoreMachinesThanAllowedOrReviewed() {
        ClusterHandle cluster = lab.running(SMALL);
        Plan reviewed = lab.clusters.plan(NEWER);
        assertThat(reviewed.disruptions()).extracting(Disruption::pool).containsExactly("control-plane", "general");
        assertThat(reviewed.machinesReplaced()).isEqualTo(2);
        cluster.scale("general", 2);
        cluster.awaitReady(PATIENCE);
        lab.server.clearRequests();

        for (ApplyOptions options : List.of(
                ApplyOptions.empty().withMaxMachinesReplaced(1),
                ApplyOptions.empty().withMaxMachinesDeleted(0),
                ApplyOptions.empty().withReviewedPlan(reviewed))) {
            assertThatThrownBy(() -> lab.clusters.apply(NEWER, options))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("general: 1 replaced, 1 deleted");
        }
        assertThat(lab.writes()).isEmpty();
        assertThat(lab.clusters
                        .apply(NEWER, ApplyOptions.empty().withReviewedPlan(lab.clusters.plan(NEWER)))
                        .hasMoreSteps())
                .isTrue();
    }

    @Test
    void renamedPoolKeepsItsWorkersWhileItsSuccessorFails() {
        lab.running(SMALL);
        lab.hosts.host(HOST_A).failPulls(MISSING);
        WorkerPool next = WorkerPool.of("next", 1);
        ClusterBlueprint broken = SMALL.withWorkerPools(next.withMachine(PROFILE.withRootImage(MISSING)));

        assertThatThrownBy(() -> lab.clusters.apply(broken).awaitReady(PATIENCE))
                .isInstanceOf(WaitFailedException.class);
        assertThat(lab.clusters.apply(broken).status().pools().get("general").running())
                .isOne();

        assertThat(lab.running(SMALL.withWorkerPools(next)).status().pools()).containsOnlyKeys("next");
    }

    @Test
    void upgradeThatNeverRanIsTakenBackAndOneThatRanIsNot() {
        lab.running(SMALL);
        List<String> before = machines();
        lab.hosts.host(HOST_A).failPulls(MISSING);
        lab.clusters.apply(NEWER.withMachine(PROFILE.withRootImage(MISSING)));
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(lab.running(SMALL).hasMoreSteps()).isFalse();
        assertThat(machines()).isEqualTo(before);

        lab.running(NEWER);
        assertThatThrownBy(() -> lab.clusters.apply(SMALL)).hasMessageContaining("cannot be downgraded");
    }

    @Test
    void firstMachineThatIsPendingOrHasNoNodeIsReplacedOnceCorrected() {
        lab.hosts.host(HOST_A).holdCreates();
        lab.clusters.apply(
                Labs.patched(SMALL, Kind.CONTROL_PLANE, "lab-control-plane", "kubeadmConfigSpec: {files: null}")
                        .withMachine(PROFILE.withVcpu(3)));
        lab.simulation.awaitIdle(PATIENCE);
        ClusterBlueprint noEndpoint = Labs.patched(
                SMALL,
                Kind.CONTROL_PLANE,
                "lab-control-plane",
                "kubeadmConfigSpec: {files: null, preKubeadmCommands: null, postKubeadmCommands: null}");

        assertThat(lab.clusters.apply(noEndpoint).lastStep().changes())
                .extracting(Change::kind)
                .contains("Machine");
        lab.hosts.host(HOST_A).resume();
        lab.simulation.awaitIdle(PATIENCE);

        ClusterHandle cluster = lab.clusters.apply(SMALL);
        assertThat(cluster.lastStep().changes()).extracting(Change::kind).contains("Machine");
        assertThat(cluster.awaitReady(PATIENCE).ready()).isTrue();
    }

    @Test
    void controlPlaneGrowsOnlyOnceARemovedHostIsWithdrawn() {
        lab.running(SMALL.withHosts(Host.of(HOST_A), Host.of(HOST_B)));
        lab.simulation.hold();
        String kept =
                lab.clusters.named("lab").describe().machines().get(0).host().orElseThrow();

        ClusterHandle cluster =
                lab.clusters.apply(SMALL.withHosts(Host.of(kept)).withControlPlaneReplicas(3));

        assertThat(cluster.lastStep().laterChanges()).extracting(Change::name).containsExactly("lab-control-plane");
        lab.simulation.resume();
        cluster.awaitReady(PATIENCE);
        assertThat(cluster.describe().controlPlane().orElseThrow().machines())
                .hasSize(3)
                .allMatch(machine -> machine.host().orElseThrow().equals(kept));
    }

    @Test
    void lastClusterConfigurationPatchCanGo() {
        lab.running(Labs.patched(
                SMALL,
                Kind.CONTROL_PLANE,
                "lab-control-plane",
                "kubeadmConfigSpec: {clusterConfiguration: {apiServer: {certSANs: [api.example]}}}"));

        lab.running(SMALL);

        assertThat(lab.all(Kind.CONTROL_PLANE)
                        .list()
                        .get(0)
                        .toTree()
                        .get("spec")
                        .toString())
                .doesNotContain("api.example");
        assertThat(lab.clusters.plan(SMALL).changes()).isEmpty();
    }

    @Test
    void anotherProcessFinishesAnUpgradeOnlyWhenAsked() {
        lab.running(withTokens(SMALL, "-hunter2", "host-a"));
        lab.clusters.apply(withTokens(NEWER, "-hunter2", "host-a"));
        lab.simulation.awaitIdle(PATIENCE);
        ClusterHandle fresh = lab.clusters.named("lab");
        lab.server.clearRequests();

        assertThat(fresh.awaitReady(PATIENCE).workers().upToDate()).isZero();
        assertThat(lab.writes()).isEmpty();
        Pending note = Pending.on(
                lab.all(Kind.CLUSTER).list().stream().map(CapiObject::of).findFirst());
        assertThat(note.rest("default").orElseThrow().goal().objects())
                .extracting(CapiObject::kind)
                .containsExactly("MachineDeployment");

        assertThat(fresh.continueSteps().changes()).extracting(Change::name).containsExactly("lab-general");
        assertThat(fresh.awaitReady(PATIENCE).settled()).isTrue();
        assertThat(fresh.continueSteps().changes()).isEmpty();
    }

    @Test
    void autoscaledPoolKeepsItsSize() {
        ClusterHandle cluster = lab.running(SMALL);
        String prefix = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-";
        lab.all(Kind.DEPLOYMENT)
                .inNamespace("default")
                .edit(
                        "lab-general",
                        pool -> pool.withAnnotation(prefix + "min-size", "1").withAnnotation(prefix + "max-size", "9"));
        cluster.scale("general", 3);

        assertThat(lab.clusters.plan(SMALL).changes()).isEmpty();
        assertThat(lab.running(NEWER).status().workers().ready()).isEqualTo(3);
    }

    @Test
    void exportedClusterLivesOnAFreshServer() {
        lab.running(withTokens(SMALL, "!", "host-a"));
        Set<String> given = withTokens(SMALL, "!", "host-a").render(version).resources().stream()
                .map(object -> object.kind() + object.name())
                .collect(Collectors.toSet());
        Manifests exported = Manifests.of(lab.objects().stream()
                .filter(object -> given.contains(object.kind() + object.name()))
                .map(object -> Unstructured.fromTree(object.tree()))
                .toList());
        assertThat(exported.all(ResourceTypes.SECRET).get(0).labels()).containsKey("clusterctl.cluster.x-k8s.io/move");

        try (Rig fresh = new Rig(version)) {
            ClusterHandle cluster = fresh.clusters.apply(exported);
            assertThat(cluster.awaitReady(PATIENCE).ready()).isTrue();
            remove(cluster);
            fresh.assertNothingIsLeft();
        }
    }

    private List<String> machines() {
        lab.simulation.awaitIdle(PATIENCE);
        return lab.all(Kind.MACHINE).list().stream().map(Resource::name).toList();
    }

    private static void remove(ClusterHandle cluster) {
        cluster.delete();
        cluster.awaitDeleted(PATIENCE);
    }
}
