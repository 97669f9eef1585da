package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.client.OtherProvider.CONTROL_PLANE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.client.OtherProvider.Shape;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A control plane that is not kubeadm's is applied and awaited through Cluster API's contract. */
class OtherControlPlaneTest {
    private static final String FIRST = "v1.33.4+k3s1";

    @ParameterizedTest
    @CsvSource({
        "V1BETA1,OLDER_CONTRACT",
        "V1BETA1,BARE",
        "V1BETA2,OLDER_CONTRACT",
        "V1BETA2,NEWER_CONTRACT",
        "V1BETA2,BARE"
    })
    void clusterIsAppliedAwaitedScaledAndDeleted(Layout layout, Shape shape) {
        try (OtherProvider lab = new OtherProvider(layout, shape)) {
            ClusterHandle cluster = lab.client.clusters().apply(lab.manifests(FIRST));
            assertThat(cluster.lastStep().warnings()).isEmpty();
            assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.PROVISIONING);

            lab.settleControlPlane();
            lab.settlePool();
            assertThat(cluster.awaitReady(PATIENCE).kubernetesVersion()).contains(FIRST);
            assertThat(cluster.describe().controlPlane().orElseThrow().machines())
                    .hasSize(1);
            assertThat(cluster.describe().toString()).contains("TinyControlPlane/" + CONTROL_PLANE);
            assertThat(cluster.diagnose().causes()).isEmpty();
            assertThat(lab.client.clusters().plan(lab.manifests(FIRST)).changes())
                    .isEmpty();

            cluster.scaleControlPlane(3);
            assertThat(cluster.status().controlPlane().desired()).isEqualTo(3);
            // The wait has read the cluster by the time it reports, so only its watches can show it the change.
            ClusterStatus scaled = cluster.awaitRunning(PATIENCE, status -> {
                if (lab.all(Kind.MACHINE).list().size() == 2) {
                    lab.settleControlPlane();
                }
            });
            assertThat(scaled.controlPlane().runningUpToDate()).isEqualTo(3);

            assertThat(cluster.delete()).isFalse();
            lab.removeMachines(Keys.CLUSTER_NAME);
            cluster.awaitDeleted(PATIENCE);
            assertThat(lab.controlPlanes().list()).isEmpty();
            assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.ABSENT);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "V1BETA1,BARE,v1.34.1+k3s1",
        "V1BETA1,OLDER_CONTRACT,v1.33.4+k3s2",
        "V1BETA2,NEWER_CONTRACT,v1.33.4+k3s2"
    })
    void poolWaitsForTheControlPlanesVersion(Layout layout, Shape shape, String next) {
        try (OtherProvider lab = new OtherProvider(layout, shape)) {
            running(lab);

            ClusterHandle cluster = lab.client.clusters().apply(lab.manifests(next));
            assertThat(cluster.continueSteps().changes()).isEmpty();
            assertThat(cluster.status().controlPlane().upToDate()).isZero();
            assertThat(lab.pool().version()).isEqualTo(FIRST);

            lab.settleControlPlane();
            cluster.continueSteps();
            assertThat(lab.pool().version()).isEqualTo(next);
            lab.settlePool();
            assertThat(cluster.awaitReady(PATIENCE).kubernetesVersion()).contains(next);
        }
    }

    @ParameterizedTest
    @EnumSource
    void machineFromAnEarlierTemplateIsOutOfDate(Shape shape) {
        try (OtherProvider lab = new OtherProvider(Layout.V1BETA2, shape)) {
            ClusterHandle cluster = running(lab);

            Tree spec = Tree.EMPTY.withAt("newer", (shape.template + ".name").split("\\.", -1));
            lab.controlPlanes().patch(CONTROL_PLANE, Patch.merge(Tree.of("spec", spec)));

            assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.UPGRADING);
            assertThat(cluster.status().controlPlane().upToDate()).isZero();
        }
    }

    @Test
    void clusterDoesNotRunWhileItsControlPlaneSaysOtherwise() {
        Tree outdated = Tree.of("type", "MachinesSpecUpToDate", "status", "False");
        try (OtherProvider lab = new OtherProvider(Layout.V1BETA1, Shape.BARE)) {
            ClusterHandle cluster = running(lab);
            for (Tree status : List.of(
                    Tree.of("initialized", false),
                    Tree.of("replicas", 2),
                    Tree.of("updatedReplicas", 0),
                    Tree.of("upToDateReplicas", 0),
                    Tree.of("version", "v1.32.0+k3s1"),
                    Tree.of("versions", List.of(Tree.of("version", "v1.32.0"))),
                    Tree.of("conditions", List.of(outdated)))) {
                lab.report(status);
                assertThat(cluster.status().phase()).as("%s", status).isNotEqualTo(ClusterPhase.RUNNING);

                lab.report(Tree.EMPTY.with(status.keySet().iterator().next(), null));
                lab.settleControlPlane();
                assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.RUNNING);
            }
        }
    }

    @Test
    void planCountsTheMachinesThatTheControlPlaneMayReplace() {
        try (OtherProvider lab = new OtherProvider(Layout.V1BETA2, Shape.BARE)) {
            running(lab);
            Function<Tree, List<Disruption>> withSpec = spec -> lab.client
                    .clusters()
                    .plan(Manifests.of(lab.manifests(FIRST).resources().stream()
                            .map(object -> Tree.from(object.toTree()))
                            .map(tree -> tree.string("kind").equals("TinyControlPlane")
                                    ? MergePatch.apply(tree, Tree.of("spec", spec))
                                    : tree)
                            .map(Unstructured::fromTree)
                            .toList()))
                    .disruptions();

            assertThat(withSpec.apply(Tree.of("replicas", 3))).isEmpty();
            for (Tree spec : List.of(Tree.of("version", "v1.33.4+k3s2"), Tree.of("ownSetting", true))) {
                assertThat(withSpec.apply(spec))
                        .extracting(Disruption::pool, Disruption::machinesReplaced)
                        .containsExactly(tuple("control-plane", 1));
            }
            assertThatThrownBy(() -> withSpec.apply(Tree.of("version", "v1.35.0+k3s1")))
                    .hasMessageContaining("one minor version at a time");
        }
    }

    @Test
    void diagnosisNamesOnlyWhatIsWrong() {
        try (OtherProvider lab = new OtherProvider(Layout.V1BETA2, Shape.OLDER_CONTRACT)) {
            ClusterHandle cluster = running(lab);

            lab.all(Kind.MACHINE).list().forEach(machine -> lab.writeNode(machine.name(), "False"));
            assertThat(cluster.diagnose().causes()).isNotEmpty().noneMatch(Cause::stuck);

            Patch noNode = Patch.merge(Tree.EMPTY.withAt(null, "status", "nodeRef"));
            lab.all(Kind.MACHINE).status().patch(CONTROL_PLANE + "-0", noNode);
            lab.report(Tree.of("failureMessage", "the token is lost"));
            assertThat(cluster.diagnose().causes()).map(Cause::code).contains(CauseCode.NO_NODE);
            assertThat(cluster.diagnose().toString()).contains("the token is lost");

            lab.controlPlanes().delete(CONTROL_PLANE);
            assertThatThrownBy(() -> cluster.awaitRunning(Duration.ZERO))
                    .isInstanceOf(ClusterTimeoutException.class)
                    .hasMessageContaining("refers to TinyControlPlane lab-control-plane, which does not exist");
        }
    }

    @Test
    void whatCannotBeDoneIsRefusedWithTheReason() {
        try (OtherProvider lab = new OtherProvider(Layout.V1BETA1, Shape.OLDER_CONTRACT)) {
            ClusterHandle cluster = running(lab);
            Manifests unserved = Manifests.parse(lab.manifests(FIRST).toYaml().replace("TinyControl", "HugeControl"));

            assertThatThrownBy(() -> cluster.upgrade(Upgrade.of("v1.34.1+k3s1", "registry.example/node:1.34.1")))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("its control plane is a TinyControlPlane");
            assertThatThrownBy(() -> cluster.scaleControlPlane(0))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("at least one machine");
            assertThatThrownBy(() -> lab.client.clusters().apply(unserved))
                    .isInstanceOf(InvalidException.class)
                    .hasMessageContaining("has no kind HugeControlPlane");
            assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.RUNNING);
        }
    }

    private static ClusterHandle running(OtherProvider lab) {
        ClusterHandle cluster = lab.client.clusters().apply(lab.manifests(FIRST));
        lab.settleControlPlane();
        lab.settlePool();
        assertThat(cluster.status().phase()).isEqualTo(ClusterPhase.RUNNING);
        return cluster;
    }
}
