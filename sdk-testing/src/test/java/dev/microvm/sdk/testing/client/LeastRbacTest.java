package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.LeastRole;
import dev.microvm.sdk.testing.RbacTable;
import dev.microvm.sdk.testing.internal.apiserver.auth.Right;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes each call as a user who has exactly the role that {@link LeastRole} gives for it. */
class LeastRbacTest {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    @AutoClose
    private final MicrovmClient user = MicrovmClient.builder()
            .kubeconfigText(lab.environment.kubeconfigAs("ada"))
            .build();

    private final Clusters clusters = user.clusters();
    private String scope = "Role";

    @ParameterizedTest
    @ValueSource(strings = {"Role", "ClusterRole"})
    void everyCallWorksUnderItsRole(String kind) {
        scope = kind;
        ClusterBlueprint blueprint = withTokens(LAB, "!", "host-a");
        ClusterHandle cluster = lab.clusters.named("lab");

        check("plan", () -> clusters.plan(blueprint));
        check(
                "apply",
                () -> clusters.apply(
                        blueprint.toBuilder().addWorkerPool("spare", 1).build()));
        check("awaitRunning", () -> cluster.awaitRunning(PATIENCE));
        check("apply", () -> clusters.apply(blueprint));
        check("scale", () -> cluster.scale("general", 1));
        check("scaleControlPlane", () -> cluster.scaleControlPlane(3));
        check("awaitReady", () -> cluster.awaitReady(PATIENCE));
        check("status", cluster::status);
        check("blueprint", cluster::blueprint);
        check("allocateEndpoint", () -> clusters.allocateEndpoint("next", "192.0.2.30-192.0.2.39"));
        check("allocateEndpoint", () -> clusters.allocateEndpoint("last", "192.0.2.30-192.0.2.39"));
        check(
                "replaceMachine",
                () -> cluster.replaceMachine(
                        cluster.describe().machines().get(0).name()));
        lab.clusters.named("lab").awaitReady(PATIENCE);
        check("restart", () -> cluster.restart("general"));
        lab.clusters.named("lab").awaitReady(PATIENCE);
        check("describe", cluster::describe);
        check("diagnose", cluster::diagnose);
        check("find", () -> clusters.find("lab"));
        check("list", clusters::list);
        check("statuses", clusters::statuses);
        check("watch", () -> clusters.watch(status -> {}).close());
        check("kubeconfig", cluster::kubeconfig);
        check("hosts", cluster::hosts);
        check("pause", cluster::pause);
        check("upgrade", () -> cluster.upgrade(Upgrade.of("v1.34.1", image("v1.34.1"))));
        check("hasMoreSteps", cluster::hasMoreSteps);
        check("resume", cluster::resume);
        lab.simulation.awaitIdle(PATIENCE);
        check("delete", cluster::delete);
        check("releaseMachinesWithoutMicrovm", cluster::releaseMachinesWithoutMicrovm);
        check("awaitDeleted", () -> cluster.awaitDeleted(PATIENCE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Role", "ClusterRole"})
    void theCallsOnHostsWorkUnderTheirRoles(String kind) {
        scope = kind;
        lab.running(LAB.withControlPlaneReplicas(3).withWorkerPools(WorkerPool.of("general", 1)));
        Hosts hosts = user.hosts();

        check("usage", hosts::usage);
        check("drain", () -> hosts.drain(Labs.HOST_A).await(PATIENCE));
        check("restore", () -> hosts.restore(Labs.HOST_A));
        ClusterHandle cluster = lab.clusters.named("lab");
        cluster.restart();
        cluster.awaitReady(PATIENCE);
        lab.hosts.host(Labs.HOST_B).takeDown();
        check("abandon", () -> hosts.abandon(Labs.HOST_B).await(PATIENCE));
    }

    @Test
    void aCallBeyondTheRoleIsForbidden() {
        grant("status");

        assertThatThrownBy(() -> clusters.apply(LAB))
                .isInstanceOf(ForbiddenException.class)
                .hasMessageContaining("User \"ada\" cannot");
        assertThat(lab.objects()).isEmpty();
    }

    @Test
    void anUnknownCallIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> LeastRole.of("aply"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("apply");
    }

    @Test
    void theManualListsTheSameRights() {
        Set<String> calls = new TreeSet<>(RbacTable.CLUSTERS.calls());
        calls.addAll(RbacTable.DIAGNOSIS.calls());

        assertThat(calls).hasSizeGreaterThan(25).allSatisfy(call -> {
            Set<String> listed = new TreeSet<>(RbacTable.CLUSTERS.granted(call));
            listed.addAll(RbacTable.DIAGNOSIS.granted(call));
            assertThat(Tree.from(LeastRole.of(call).toClusterRole("a").toTree()).trees("rules").stream()
                            .flatMap(rule -> Right.namedBy(rule).stream())
                            .map(right -> right.verb() + " " + right.resource()))
                    .as(call)
                    .containsExactlyInAnyOrderElementsOf(listed);
        });
    }

    private void grant(String call) {
        LeastRole least = LeastRole.of(call);
        Unstructured binding = Unstructured.fromTree(Tree.of(
                "apiVersion",
                RBAC,
                "kind",
                scope + "Binding",
                "roleRef",
                Tree.of("kind", scope, "name", "least"),
                "subjects",
                List.of(Tree.of("kind", "User", "name", "ada"))));
        for (Unstructured object : List.of(
                scope.equals("Role") ? least.toRole("least") : least.toClusterRole("least"),
                binding.withName("least"))) {
            String plural = object.kind().toLowerCase(Locale.ROOT) + "s";
            lab.client
                    .resources(
                            scope.equals("Role")
                                    ? ResourceType.of(RBAC, object.kind(), plural)
                                    : ResourceType.of(RBAC, object.kind(), plural)
                                            .clusterScoped())
                    .apply(object);
        }
    }

    /** With a ClusterRole nothing may be refused, not even a request that the call can do without. */
    private void check(String call, Runnable action) {
        grant(call);
        lab.server.clearRequests();
        action.run();
        assertThat(lab.server.requests())
                .as(call)
                .anyMatch(request -> !request.kind().isEmpty() && request.status() / 100 == 2);
        if (scope.equals("ClusterRole")) {
            assertThat(RbacTable.used(lab.server, call, request -> request.status() == 403))
                    .as(call)
                    .isEmpty();
        }
    }
}
