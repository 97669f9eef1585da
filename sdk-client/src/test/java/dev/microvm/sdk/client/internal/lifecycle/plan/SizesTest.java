package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.NEWER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests when a pool keeps its stored size instead of the blueprint's. */
class SizesTest extends Table {
    private static final String TWELVE = "spec: {replicas: 12}";
    private static final String MIN = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'";
    private static final String BOUNDS =
            "metadata: {annotations: {" + MIN + ", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '20'}}";
    private static final ClusterBlueprint AUTOSCALED = patched(LAB, DEPLOYMENT, POOL, BOUNDS);

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "an apply overrides an earlier scale",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .plan(LAB)
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "2"),
                row(
                        "an autoscaler's size stays",
                        lab -> autoscaled(lab).plan(LAB).requests()),
                row(
                        "through a rollout too",
                        lab -> autoscaled(lab).plan(BIGGER).wanted(DEPLOYMENT, "spec", "replicas"),
                        "12"),
                row(
                        "and when the blueprint has the annotations",
                        lab -> lab.running(AUTOSCALED)
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .plan(AUTOSCALED)
                                .requests()),
                row(
                        "a new autoscaled pool begins at the blueprint's size",
                        lab -> lab.plan(AUTOSCALED).wanted(DEPLOYMENT, "spec", "replicas"),
                        "2"),
                row(
                        "a blueprint that drops the annotations takes the size back",
                        lab -> lab.running(AUTOSCALED)
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .plan(LAB)
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "2"),
                row(
                        "one annotation is no autoscaler",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .edit(DEPLOYMENT, POOL, "metadata: {annotations: {" + MIN + "}}")
                                .plan(LAB)
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "2"),
                row(
                        "a deferred size comes with its step",
                        lab -> lab.running(LAB)
                                .applied(NEWER.withWorkerPools(WorkerPool.of("general", 5)))
                                .rolledOut(LEADERS)
                                .next()
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "5"),
                row(
                        "unless a scale came since",
                        lab -> lab.running(LAB)
                                .applied(NEWER.withWorkerPools(WorkerPool.of("general", 5)))
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .rolledOut(LEADERS)
                                .next()
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "12"),
                row(
                        "which also outlasts a step that gets nowhere",
                        lab -> lab.running(LAB)
                                .applied(NEWER.withWorkerPools(WorkerPool.of("general", 5)))
                                .edit(DEPLOYMENT, POOL, TWELVE)
                                .take(lab.next())
                                .rolledOut(LEADERS)
                                .next()
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "12"));
    }

    private static Lab autoscaled(Lab lab) {
        return lab.running(LAB).edit(DEPLOYMENT, POOL, BOUNDS).edit(DEPLOYMENT, POOL, TWELVE);
    }
}
