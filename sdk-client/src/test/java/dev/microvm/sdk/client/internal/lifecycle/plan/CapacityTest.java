package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_B;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_C;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests a plan's warnings about host capacity, and how it treats drained hosts. */
class CapacityTest extends Table {
    private static ClusterBlueprint on(int vcpu, ClusterBlueprint blueprint) {
        return blueprint.withHosts(Host.of(HOST_A).withVcpu(vcpu), Host.of(HOST_B));
    }

    private static Lab drained(Lab lab) {
        return lab.running(LAB)
                .change(
                        Kind.MICROVM_CLUSTER,
                        "lab",
                        tree -> new HostNotes(new CapiObject(tree))
                                .withDrained(Set.of(HOST_B))
                                .tree());
    }

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a cluster that fits draws nothing",
                        lab -> lab.plan(on(3, LAB)).warnings()),
                row(
                        "one that does not is held to the host's share",
                        lab -> lab.plan(on(2, LAB)).warnings(),
                        "The host " + HOST_A + " has 2 vCPUs, but its share of this cluster is 3"),
                row(
                        "a machine must fit whole",
                        lab -> lab.plan(on(7, BIGGER.withWorkerPools())).warnings(),
                        ".* is 8"),
                row(
                        "a bound pool counts on its host alone",
                        lab -> lab.plan(on(
                                        4,
                                        LAB.withWorkerPools(
                                                WorkerPool.of("a", 2).withHost(HOST_A))))
                                .warnings(),
                        ".* is 5"),
                row(
                        "a rollout needs its surge",
                        lab -> lab.running(LAB).plan(on(12, BIGGER)).warnings(),
                        ".* is 20 during the rollout"),
                row(
                        "three control-plane machines need three hosts",
                        lab -> lab.plan(LAB.withControlPlaneReplicas(3)).warnings(),
                        "One host gets 2 of the 3 .*"),
                row(
                        "and five do too",
                        lab -> lab.plan(LAB.toBuilder()
                                        .addHost(HOST_C)
                                        .controlPlaneReplicas(5)
                                        .build())
                                .warnings()),
                row("a drained host stays out", lab -> drained(lab).plan(LAB).requests()),
                row(
                        "it cannot be the only one",
                        lab -> drained(lab).plan(LAB.withHosts(Host.of(HOST_B))).requests(),
                        "ConflictException: .* no host left, since .*"),
                row(
                        "no pool can be bound to it",
                        lab -> drained(lab)
                                .plan(LAB.withWorkerPools(
                                        WorkerPool.of("general", 2).withHost(HOST_B)))
                                .requests(),
                        "ConflictException: .* the pool general is bound to .*"));
    }
}
