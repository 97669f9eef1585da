package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.LAB;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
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
        check("describe", cluster::describe);
        check("find", () -> lab.clusters.find("lab"));
        check("list", lab.clusters::list);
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

    private void check(String call, Runnable action) {
        RbacTable.CLUSTERS.check(lab.server, call, () -> {
            action.run();
            return call;
        });
        assertThat(RbacTable.used(lab.server, call)).as(call).isNotEmpty();
    }
}
