package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_B;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.NEWER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.RENAMED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITHOUT_HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITH_SANS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.kubeadm;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.pool;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.BOOTED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.FAILED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.PENDING;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.WAITING;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests how many machines a plan replaces or deletes, and the caller's limits on that. */
class DisruptionsTest extends Table {

    static Stream<Arguments> rows() {
        return Stream.of(
                row("a new cluster takes none", lab -> lab.plan(LAB).disruptions()),
                row(
                        "nor does growth",
                        lab -> lab.running(LAB)
                                .plan(pool("general", 5).withControlPlaneReplicas(3))
                                .disruptions()),
                row(
                        "nor a label",
                        lab -> lab.running(LAB)
                                .plan(LAB.withLabels(Map.of("team", "edge")))
                                .disruptions()),
                row(
                        "a new profile replaces all",
                        lab -> lab.running(LAB).plan(BIGGER).disruptions(),
                        "control-plane: 1 replaced, 0 deleted (the machine profile changes)",
                        "general: 2 replaced, 0 deleted (the machine profile changes)"),
                row(
                        "later steps count too",
                        lab -> lab.running(LAB).plan(NEWER).disruptions(),
                        "control-plane: 1 replaced.*",
                        "general: 2 replaced, 0 deleted (Kubernetes goes from v1.33.4 to v1.34.1; the machine profile changes)"),
                row(
                        "a pool that shrinks",
                        lab -> lab.running(LAB).plan(pool("general", 1)).disruptions(),
                        "general: 0 replaced, 1 deleted (it shrinks from 2 to 1)"),
                row(
                        "only machines that exist count",
                        lab -> lab.created(LAB)
                                .machine(POOL, WAITING)
                                .plan(pool("general", 1))
                                .disruptions()),
                row(
                        "a machine that is going already does not count",
                        lab -> lab.running(LAB)
                                .deleting(MACHINE, "lab-general-1")
                                .plan(LAB.withWorkerPools())
                                .disruptions(),
                        "general: 0 replaced, 1 deleted (it is no longer given)"),
                row(
                        "a pool that shrinks and changes",
                        lab -> lab.running(LAB).plan(bigger(1)).disruptions(),
                        "general: 1 replaced, 1 deleted.*"),
                row(
                        "a pool that grows and changes",
                        lab -> lab.running(LAB).plan(bigger(5)).disruptions(),
                        "general: 2 replaced, 0 deleted (the machine profile changes)"),
                row(
                        "a renamed pool",
                        lab -> lab.running(LAB).plan(RENAMED).disruptions(),
                        "general: 0 replaced, 2 deleted (it is no longer given)"),
                row(
                        "a pool's host",
                        lab -> lab.running(LAB)
                                .plan(LAB.withWorkerPools(
                                        WorkerPool.of("general", 2).withHost(HOST_B)))
                                .disruptions(),
                        "general: 2 replaced, 0 deleted (its host changes)"),
                row(
                        "a pool's kubeadm spec",
                        lab -> lab.running(LAB)
                                .plan(patched(
                                        LAB,
                                        CONFIG_TEMPLATE,
                                        POOL,
                                        "spec: {template: {spec: {preKubeadmCommands: [date]}}}"))
                                .disruptions(),
                        "general: 2 replaced, 0 deleted (the kubeadm configuration changes)"),
                row(
                        "the control plane's kubeadm spec",
                        lab -> lab.running(LAB).plan(WITH_SANS).disruptions(),
                        "control-plane: 1 replaced, 0 deleted (the kubeadm configuration changes)"),
                row(
                        "but not its DNS, which changes in place",
                        lab -> lab.running(LAB)
                                .plan(kubeadm("clusterConfiguration: {dns: {imageTag: v1.12.0}}"))
                                .disruptions()),
                row(
                        "a rollout that is asked for",
                        lab -> lab.running(LAB)
                                .plan(rollout(lab, "2026-06-01T00:00:00Z"))
                                .disruptions(),
                        "general: 2 replaced, 0 deleted (a rollout is asked for)"),
                row(
                        "but not of machines that are newer than it",
                        lab -> lab.running(LAB)
                                .plan(rollout(lab, "2025-06-01T00:00:00Z"))
                                .disruptions()),
                row(
                        "a pool that replaces machines only when someone deletes them",
                        lab -> lab.running(LAB)
                                .change(
                                        DEPLOYMENT,
                                        POOL,
                                        tree -> GroupField.STRATEGY.in(tree).setIn(tree, Tree.of("type", "OnDelete")))
                                .plan(bigger(2))
                                .disruptions()),
                row(
                        "a rollout under way is not counted again",
                        lab -> lab.running(LAB)
                                .applied(bigger(2))
                                .machine(POOL, BOOTED)
                                .plan(bigger(2))
                                .disruptions()),
                row(
                        "taking it back costs only its new machine",
                        lab -> lab.running(LAB)
                                .applied(bigger(2))
                                .machine(POOL, FAILED)
                                .plan(LAB)
                                .disruptions(),
                        "general: 0 replaced, 1 deleted (the machine profile changes)"),
                row(
                        "a first machine that never started is replaced",
                        lab -> lab.created(LAB)
                                .machine(LEADERS, PENDING)
                                .plan(WITHOUT_HOST_A)
                                .disruptions(),
                        "control-plane: 1 replaced, 0 deleted (a machine never started)"),
                row(
                        "a surplus one is deleted, also when a cut-off call is repeated",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .machine(LEADERS, FAILED)
                                .put(new Lab(lab.layout)
                                        .running(LAB)
                                        .get(CONTROL_PLANE, LEADERS)
                                        .tree())
                                .plan(LAB)
                                .disruptions(),
                        "control-plane: 0 replaced, 1 deleted (a machine never started)"),
                row(
                        "a limit that is just met",
                        lab -> limited(
                                lab,
                                BIGGER,
                                ApplyOptions.builder().maxMachinesReplaced(3).maxMachinesDeleted(0))),
                row(
                        "a limit on replacements",
                        lab -> limited(lab, BIGGER, ApplyOptions.builder().maxMachinesReplaced(2)),
                        "refused: disruption at maxMachinesReplaced"),
                row(
                        "a limit on deletions, which later steps count against",
                        lab -> limited(lab, RENAMED, ApplyOptions.builder().maxMachinesDeleted(1)),
                        "refused: disruption at maxMachinesDeleted"),
                row("a reviewed plan allows less", lab -> limited(lab, bigger(2), reviewed(lab, BIGGER))),
                row(
                        "but not more",
                        lab -> limited(lab, pool("general", 0), reviewed(lab, pool("general", 1))),
                        "refused: disruption at reviewedPlan"),
                row(
                        "nor a deletion for a replacement",
                        lab -> limited(lab, pool("general", 1), reviewed(lab, BIGGER)),
                        "refused: disruption at reviewedPlan"),
                row(
                        "nor another pool's machines",
                        lab -> limited(lab, WITH_SANS, reviewed(lab, bigger(2))),
                        "refused: disruption at reviewedPlan"));
    }

    private static ClusterBlueprint bigger(int workers) {
        return LAB.withWorkerPools(WorkerPool.of("general", workers).withMachine(BIGGER.machine()));
    }

    private static ClusterBlueprint rollout(Lab lab, String time) {
        return patched(
                LAB, DEPLOYMENT, POOL, Json.toText(Tree.EMPTY.withAt(time, GroupField.ROLLOUT_AFTER.path(lab.layout))));
    }

    private static ApplyOptions.Builder reviewed(Lab lab, ClusterBlueprint blueprint) {
        return ApplyOptions.builder()
                .reviewedPlan(
                        new Lab(lab.layout).running(LAB).plan(blueprint).step().plan());
    }

    /** Returns no lines, unless the plan is refused. */
    private static List<String> limited(Lab lab, ClusterBlueprint blueprint, ApplyOptions.Builder options) {
        DisruptionLimits.require(lab.running(LAB).plan(blueprint).step().plan(), options.build(), "lab");
        return List.of();
    }
}
