package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_B;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_C;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.RENAMED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.UPGRADE;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITHOUT_HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.pool;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.withTokens;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.BOOTED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.RUNNING;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;

import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests which writes are deferred when a host is removed, or a pool is added or removed. */
class PrerequisitesTest extends Table {

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a host goes at once, and no machine with it",
                        lab -> lab.running(LAB).plan(WITHOUT_HOST_A).changes(),
                        "update MicrovmCluster lab"),
                row(
                        "its machines are warned of",
                        lab -> lab.running(LAB).plan(WITHOUT_HOST_A).warnings(),
                        "The host host-a.example:9090 is no longer listed.*"),
                row(
                        "a control plane grows only once the Cluster has lost the host",
                        lab -> lab.running(LAB)
                                .plan(WITHOUT_HOST_A.withControlPlaneReplicas(3))
                                .waits(),
                        "HOST_WITHDRAWN_FROM_CONTROL_PLANE host-a.example:9090"),
                row(
                        "and then it does",
                        lab -> lab.running(LAB)
                                .applied(WITHOUT_HOST_A.withControlPlaneReplicas(3))
                                .hostsPublished()
                                .next()
                                .changes(),
                        "update KubeadmControlPlane lab-control-plane"),
                row(
                        "a later apply waits too",
                        lab -> lab.running(LAB)
                                .applied(WITHOUT_HOST_A)
                                .plan(WITHOUT_HOST_A.withControlPlaneReplicas(3))
                                .changes(),
                        "later: update KubeadmControlPlane lab-control-plane"),
                row(
                        "so do a rollout and a new pool",
                        lab -> lab.running(LAB)
                                .plan(BIGGER.withHosts(Host.of(HOST_B))
                                        .withWorkerPools(WorkerPool.of("general", 2), WorkerPool.of("gpu", 1)))
                                .changes(),
                        "update MicrovmCluster lab",
                        "later: update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-general",
                        "later: create MachineDeployment lab-gpu"),
                row(
                        "a pool that shrinks does not wait",
                        lab -> lab.running(LAB)
                                .plan(pool("general", 1).withHosts(Host.of(HOST_B)))
                                .changes(),
                        "update MicrovmCluster lab",
                        "update MachineDeployment lab-general"),
                row(
                        "a host that is closed to the control plane holds up no pool",
                        lab -> lab.running(LAB)
                                .plan(BIGGER.withHosts(Host.of(HOST_A).withControlPlaneAllowed(false), Host.of(HOST_B)))
                                .changes(),
                        "update MicrovmCluster lab",
                        "update MachineDeployment lab-general",
                        "later: update KubeadmControlPlane lab-control-plane"),
                row(
                        "a new host holds up nothing",
                        lab -> lab.running(LAB)
                                .plan(BIGGER.toBuilder().addHost(HOST_C).build())
                                .waits()),
                row(
                        "a removed host keeps its token while it has machines",
                        lab -> lab.running(withTokens(HOST_A, HOST_B))
                                .plan(withTokens(HOST_B))
                                .changes(),
                        "update MicrovmCluster lab"),
                row(
                        "and its Secret, if that was the last token",
                        lab -> lab.running(withTokens(HOST_A))
                                .plan(WITHOUT_HOST_A)
                                .fields(),
                        "spec.placement.staticPool.hosts"),
                row(
                        "a host without machines loses its token",
                        lab -> lab.running(withTokens(HOST_A, HOST_B))
                                .plan(withTokens(HOST_A))
                                .fields(),
                        "data.host-b.example",
                        "spec.placement.staticPool.hosts"),
                row(
                        "a renamed pool keeps its old workers",
                        lab -> lab.running(LAB).plan(RENAMED).changes(),
                        "create MachineDeployment lab-next",
                        "later: delete MachineDeployment lab-general"),
                row(
                        "while only some of the new ones run",
                        lab -> lab.running(LAB)
                                .applied(RENAMED)
                                .machine("lab-next", RUNNING)
                                .machine("lab-next", BOOTED)
                                .next()
                                .changes(),
                        "later: delete MachineDeployment lab-general"),
                row(
                        "and when the apply is repeated",
                        lab -> lab.running(LAB).applied(RENAMED).plan(RENAMED).changes(),
                        "later: delete MachineDeployment lab-general"),
                row(
                        "until all of them run",
                        lab -> lab.running(LAB)
                                .applied(RENAMED)
                                .rolledOut("lab-next")
                                .next()
                                .changes(),
                        "delete MachineDeployment lab-general"),
                row(
                        "or the new pool is gone",
                        lab -> lab.running(LAB)
                                .applied(RENAMED)
                                .remove(DEPLOYMENT, "lab-next")
                                .next()
                                .changes(),
                        "delete MachineDeployment lab-general"),
                row(
                        "a second rename drops the pool that never ran",
                        lab -> lab.running(LAB)
                                .applied(RENAMED)
                                .plan(pool("third", 2))
                                .changes(),
                        "create MachineDeployment lab-third",
                        "delete MachineDeployment lab-next",
                        "later: delete MachineDeployment lab-general"),
                row(
                        "a rename can be taken back",
                        lab -> lab.running(LAB).applied(RENAMED).plan(LAB).changes(),
                        "delete MachineDeployment lab-next"),
                row(
                        "an empty new pool holds up nothing",
                        lab -> lab.running(LAB).plan(pool("next", 0)).deletions(),
                        "delete MachineDeployment lab-general"),
                row(
                        "an upgrade leaves the old workers to their removal",
                        lab -> lab.running(LAB).applied(RENAMED).plan(UPGRADE).changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-next",
                        "later: delete MachineDeployment lab-general"),
                row(
                        "a pool comes back only once the old one has gone",
                        lab -> lab.running(LAB)
                                .deleting(DEPLOYMENT, POOL)
                                .plan(LAB)
                                .waits(),
                        "CONTROL_PLANE_AT v1.33.4",
                        "POOL_NOT_DELETING lab-general"));
    }
}
