package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.RbacTable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds the rights that the manual lists for each call against the requests that the call makes. */
class LeastRbacTest {
    @AutoClose
    private final Rig lab = new Rig(ClusterApiVersion.V1BETA1);

    @Test
    void everyCallStaysWithinItsRows() {
        ClusterBlueprint blueprint = withTokens(LAB, "!", "host-a");
        ClusterHandle cluster = lab.clusters.named("lab");

        check("plan", () -> lab.clusters.plan(blueprint));
        check(
                "apply",
                () -> lab.clusters.apply(
                        blueprint.toBuilder().addWorkerPool("spare", 1).build()));
        check("awaitRunning", () -> cluster.awaitRunning(PATIENCE));
        check("apply", () -> lab.clusters.apply(blueprint));
        check("scale", () -> cluster.scale("general", 1));
        check("scaleControlPlane", () -> cluster.scaleControlPlane(3));
        check("awaitReady", () -> cluster.awaitReady(PATIENCE));
        check("status", cluster::status);
        check("blueprint", cluster::blueprint);
        check("allocateEndpoint", () -> lab.clusters.allocateEndpoint("next", "192.0.2.30-192.0.2.39"));
        check("allocateEndpoint", () -> lab.clusters.allocateEndpoint("last", "192.0.2.30-192.0.2.39"));
        check(
                "replaceMachine",
                () -> cluster.replaceMachine(
                        cluster.describe().machines().get(0).name()));
        cluster.awaitReady(PATIENCE);
        check("restart", () -> cluster.restart("general"));
        cluster.awaitReady(PATIENCE);
        check("describe", cluster::describe);
        check("find", () -> lab.clusters.find("lab"));
        check("list", lab.clusters::list);
        check("statuses", lab.clusters::statuses);
        check("watch", () -> lab.clusters.watch(status -> {}).close());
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

    @Test
    void theCallsOnHostsStayWithinTheirRows() {
        lab.running(LAB.withControlPlaneReplicas(3).withWorkerPools(WorkerPool.of("general", 1)));
        Hosts hosts = lab.client.hosts();

        check("usage", hosts::usage);
        check("drain", () -> hosts.drain(Labs.HOST_A).await(PATIENCE));
        check("restore", () -> hosts.restore(Labs.HOST_A));
        ClusterHandle cluster = lab.clusters.named("lab");
        cluster.restart();
        cluster.awaitReady(PATIENCE);
        lab.hosts.host(Labs.HOST_B).takeDown();
        check("abandon", () -> hosts.abandon(Labs.HOST_B).await(PATIENCE));
    }

    private void check(String call, Runnable action) {
        RbacTable.CLUSTERS.check(lab.server, call, () -> {
            action.run();
            return call;
        });
        assertThat(RbacTable.used(lab.server, call)).as(call).isNotEmpty();
    }
}
