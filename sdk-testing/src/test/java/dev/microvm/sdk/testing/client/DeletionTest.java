package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeletionTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    private final Resources<Unstructured> namespaces = lab.client.resources(ResourceTypes.NAMESPACE);

    private static void remove(ClusterHandle cluster) {
        cluster.delete();
        cluster.awaitDeleted(PATIENCE);
    }

    @Test
    void deletesTheClusterAloneAndTheCredentialsLast() {
        lab.hosts.host("host-a.example:9090").requireToken("host-a!").holdDeletes();
        ClusterHandle cluster = lab.running(withTokens(LAB, "!", "host-a"));
        lab.server.clearRequests();

        assertThat(cluster.delete()).isFalse();
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(cluster.delete()).isFalse();
        assertThat(lab.writes()).containsExactly("delete Cluster lab");
        assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.DELETING);
        assertThatThrownBy(() -> lab.clusters.apply(LAB)).isInstanceOf(ConflictException.class);

        lab.hosts.host("host-a.example:9090").resume();
        cluster.awaitDeleted(PATIENCE);
        assertThat(lab.writes()).endsWith("delete Secret lab-host-tokens");
        lab.assertNothingIsLeft();
        assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.ABSENT);
        assertThat(cluster.delete()).isTrue();
    }

    @Test
    void resumesByNameOnceTheClusterIsGone() {
        lab.running(withTokens(LAB, "!", "host-a")).delete();
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(lab.clusters.find("lab")).isEmpty();
        assertThat(lab.all(Kind.SECRET).list()).isNotEmpty();

        remove(lab.clusters.named("lab"));

        lab.assertNothingIsLeft();
    }

    @Test
    void waitingDoesNotBeginADeletion() {
        ClusterHandle cluster = lab.running(LAB);
        lab.server.clearRequests();

        assertThatThrownBy(() -> cluster.awaitDeleted(Duration.ZERO)).isInstanceOf(ClusterTimeoutException.class);
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void leavesWhatApplyDidNotMake() {
        lab.all(Kind.SECRET)
                .inNamespace("default")
                .create(Unstructured.of(ResourceTypes.SECRET, "mine").withLabel(Keys.CLUSTER_NAME, "lab"));

        remove(lab.running(LAB.withTokenSecret("mine")));

        assertThat(lab.objects()).extracting(CapiObject::name).containsExactly("mine");
    }

    @Test
    void sharedObjectGoesWithTheLastCluster() {
        Manifests shared =
                Manifests.parse("{apiVersion: v1, kind: Secret, metadata: {name: shared}, stringData: {key: value}}");
        ClusterHandle one =
                lab.clusters.apply(LAB.render(ClusterApiVersion.V1BETA1).and(shared));
        ClusterHandle two = lab.clusters.apply(LAB.withName("two")
                .withControlPlaneEndpoint("192.0.2.26")
                .render(ClusterApiVersion.V1BETA1)
                .and(shared));
        one.awaitRunning(PATIENCE);
        two.awaitRunning(PATIENCE);

        remove(one);
        assertThat(lab.all(Kind.SECRET).list()).extracting(Resource::name).contains("shared");
        remove(two);

        lab.assertNothingIsLeft();
    }

    @Test
    void findsObjectsOfOtherKindsAndNamespaces() {
        Manifests extras = Manifests.parse("""
                {apiVersion: v1, kind: Namespace, metadata: {name: tools}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: tools}}
                """);
        lab.clusters.apply(LAB.render(ClusterApiVersion.V1BETA1).and(extras)).awaitRunning(PATIENCE);
        assertThat(lab.all(Kind.CONFIG_MAP).list())
                .extracting(Resource::namespace)
                .contains("tools");

        remove(lab.clusters.named("lab"));

        lab.assertNothingIsLeft();
        assertThat(namespaces.find("tools")).isEmpty();
    }

    @Test
    void namespaceGoesOnlyIfApplyMadeItAndItIsEmpty() {
        namespaces.create(Unstructured.of(ResourceTypes.NAMESPACE, "given"));
        List<ClusterHandle> clusters = List.of(
                lab.running(LAB.withNamespace("given")),
                lab.running(LAB.withNamespace("made").withControlPlaneEndpoint("192.0.2.26")),
                lab.running(LAB.withNamespace("used").withControlPlaneEndpoint("192.0.2.27")));
        lab.all(Kind.CONFIG_MAP).inNamespace("used").create(Unstructured.of(ResourceTypes.CONFIG_MAP, "notes"));

        clusters.forEach(DeletionTest::remove);

        assertThat(namespaces.list())
                .extracting(Resource::name)
                .contains("given", "used")
                .doesNotContain("made");
    }

    @Test
    void releasesOnlyMachinesThatNeverHadAMicrovm() {
        ClusterBlueprint onOneHost = withTokens(LAB, "!", "host-a");
        lab.running(onOneHost);
        FakeFlintlock host = lab.hosts
                .host("host-a.example:9090")
                .disableProvider(VmProvider.CLOUD_HYPERVISOR)
                .holdDeletes();
        WorkerPool refused =
                WorkerPool.of("refused", 1).withMachine(LAB.machine().withProvider(VmProvider.CLOUD_HYPERVISOR));
        ClusterHandle cluster =
                lab.clusters.apply(onOneHost.toBuilder().addWorkerPool(refused).build());
        lab.simulation.awaitIdle(PATIENCE);
        assertThat(cluster.releaseMachinesWithoutMicrovm())
                .as("before the deletion")
                .isEmpty();

        cluster.delete();
        lab.simulation.awaitIdle(PATIENCE);

        assertThat(cluster.releaseMachinesWithoutMicrovm())
                .singleElement()
                .asString()
                .startsWith("lab-refused-");
        host.resume();
        cluster.awaitDeleted(PATIENCE);
        lab.assertNothingIsLeft();
    }

    @Test
    void oneReleaseServesTheWholeDeletionAndNoLaterMachine() {
        ClusterBlueprint refused = LAB.withMachine(Labs.MACVTAP);
        ClusterHandle cluster = lab.clusters.apply(refused);
        lab.simulation.awaitIdle(PATIENCE);

        cluster.delete();
        cluster.releaseMachinesWithoutMicrovm();
        cluster.awaitDeleted(PATIENCE);
        lab.assertNothingIsLeft();

        lab.clusters.apply(refused);
        lab.simulation.awaitIdle(PATIENCE);
        cluster.delete();
        lab.simulation.awaitIdle(PATIENCE);
        lab.server.clearRequests();
        assertThatThrownBy(() -> cluster.awaitDeleted(Duration.ZERO)).isInstanceOf(ClusterTimeoutException.class);
        assertThat(lab.writes()).isEmpty();
    }

    @Test
    void releaseReachesAWaitThatIsUnderWay() {
        ClusterHandle cluster = lab.clusters.apply(LAB.withMachine(Labs.MACVTAP));
        lab.simulation.awaitIdle(PATIENCE);
        lab.simulation.hold();
        cluster.delete();
        AtomicBoolean first = new AtomicBoolean(true);

        cluster.awaitDeleted(PATIENCE, status -> {
            if (first.getAndSet(false)) {
                assertThat(cluster.releaseMachinesWithoutMicrovm()).isEmpty();
                lab.simulation.resume();
            }
        });

        lab.assertNothingIsLeft();
    }

    @Test
    void releaseDoesNotReachAMachineWhoseCreateIsYetToBeTried() {
        ClusterBlueprint onOneHost = withTokens(LAB, "!", "host-a");
        FakeFlintlock host = lab.hosts.host("host-a.example:9090").holdCreates();
        ClusterHandle cluster = lab.clusters.apply(
                onOneHost.withWorkerPools(WorkerPool.of("refused", 1).withMachine(Labs.MACVTAP)));
        lab.simulation.awaitIdle(PATIENCE);
        cluster.releaseMachinesWithoutMicrovm();
        host.resume();
        lab.simulation.awaitIdle(PATIENCE);
        cluster.delete();
        lab.simulation.awaitIdle(PATIENCE);

        assertThatThrownBy(() -> cluster.awaitDeleted(Duration.ZERO)).isInstanceOf(ClusterTimeoutException.class);
        assertThat(cluster.releaseMachinesWithoutMicrovm()).hasSize(1);
    }

    @Test
    void waitIsOverIfANewClusterHasAlreadyTakenTheName() {
        ClusterHandle old = lab.running(LAB);
        old.delete();
        lab.simulation.awaitIdle(PATIENCE);
        ClusterHandle successor = lab.running(LAB);
        lab.server.clearRequests();

        old.awaitDeleted(Duration.ZERO);

        assertThat(lab.writes()).isEmpty();
        assertThat(successor.status().ready()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"MICROVM_TEMPLATE", "SECRET"})
    void nameIsNotReusedWhileTheGarbageCollectorHasYetToTakeSomething(Kind kind) {
        ClusterHandle old = lab.running(LAB);
        Tree doomed = lab.all(kind).list().stream()
                .map(CapiObject::of)
                .filter(object -> object.owner(Kind.CLUSTER)
                        .or(() -> object.owner(Kind.CONTROL_PLANE))
                        .isPresent())
                .findFirst()
                .orElseThrow()
                .tree();
        old.delete();
        lab.simulation.awaitIdle(PATIENCE);
        // The fake collects at once, unless it cannot look the owner up, as in a version that it does not serve.
        Tree owner = doomed.trees("metadata", "ownerReferences").get(0);
        Tree unknown = owner.with("apiVersion", owner.string("apiVersion").replace("v1beta1", "v1alpha4"));
        lab.all(kind)
                .create(Unstructured.fromTree(doomed.without("metadata", "resourceVersion")
                        .withAt(List.of(unknown), "metadata", "ownerReferences")));
        lab.server.clearRequests();

        assertThatThrownBy(() -> lab.clusters.apply(LAB))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining(kind.kind());
        assertThat(lab.writes()).isEmpty();

        old.awaitDeleted(PATIENCE);
        assertThat(lab.running(LAB).status().ready()).isTrue();
    }
}
