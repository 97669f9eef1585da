package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.NEWER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.UPGRADE;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.at;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.upgrade;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.BOOTED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.FAILED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.RUNNING;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.WAITING;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_TEMPLATE;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests which changes of the Kubernetes version are refused, and in which order the others are made. */
class VersionsTest extends Table {
    private static final ClusterBlueprint UNTAGGED =
            LAB.withMachine(LAB.machine().withRootImage("registry.example/node:stable"));

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "the control plane goes first",
                        lab -> lab.running(LAB).plan(NEWER).changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-general"),
                row(
                        "a pool waits until it has settled at the new version",
                        lab -> lab.running(LAB).plan(NEWER).waits(),
                        "CONTROL_PLANE_AT v1.34.1",
                        "CONTROL_PLANE_SETTLED"),
                row(
                        "a pool still waits while an old machine is left",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .machine(LEADERS, RUNNING)
                                .next()
                                .changes(),
                        "later: update MachineDeployment lab-general"),
                row(
                        "and then goes on from the note alone",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .rolledOut(LEADERS)
                                .next()
                                .changes(),
                        "update MachineDeployment lab-general"),
                row(
                        "a new pool waits only for the version",
                        lab -> lab.running(LAB)
                                .plan(NEWER.withWorkerPools(WorkerPool.of("general", 2), WorkerPool.of("gpu", 1)))
                                .changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-general",
                        "later: create MachineDeployment lab-gpu"),
                row(
                        "an upgrade without a blueprint patches in the same order",
                        lab -> lab.running(LAB).plan(UPGRADE).changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-general"),
                row(
                        "and is carried on from the note",
                        lab -> lab.running(LAB)
                                .upgraded(UPGRADE)
                                .rolledOut(LEADERS)
                                .next()
                                .requests(),
                        "PATCH lab-general"),
                row(
                        "an upgrade keeps an apply's deferred size",
                        lab -> lab.running(LAB)
                                .applied(NEWER.withWorkerPools(WorkerPool.of("general", 5)))
                                .plan(upgrade("v1.34.2"))
                                .wanted(DEPLOYMENT, "spec", "replicas"),
                        "5"),
                row(
                        "an upgrade gives a pool its own image",
                        lab -> lab.running(LAB)
                                .plan(UPGRADE.withPoolRootImages(Map.of("general", "registry.example/gpu:1.34.1")))
                                .wanted(MICROVM_TEMPLATE, "spec", "template", "spec", "rootVolume", "image"),
                        "\"registry.example/node:1.34.1\"",
                        "\"registry.example/gpu:1.34.1\""),
                row(
                        "an upgrade needs a version",
                        lab -> lab.running(LAB)
                                .plan(Upgrade.of("newest", "registry.example/node:1"))
                                .changes(),
                        "refused: upgrade at kubernetesVersion"),
                row(
                        "an upgrade needs its pools",
                        lab -> lab.running(LAB)
                                .plan(UPGRADE.withPoolRootImages(Map.of("gpu", "a")))
                                .changes(),
                        "NotFoundException: .* has no pool \"gpu\".*"),
                row(
                        "a second upgrade waits while machines are two minor versions behind it",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .plan(at("v1.35.0"))
                                .waits(),
                        "CONTROL_PLANE_NEAR v1.35.0",
                        "CONTROL_PLANE_AT v1.35.0",
                        "CONTROL_PLANE_SETTLED"),
                row(
                        "a minor version cannot be skipped",
                        lab -> lab.running(LAB).plan(at("v1.35.0")).changes(),
                        "refused: skipped-minor at spec.version"),
                row(
                        "a version that has run cannot be taken back",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .machine(LEADERS, RUNNING)
                                .plan(LAB)
                                .changes(),
                        "refused: downgrade at spec.version"),
                row(
                        "nor after a restore, when no Machine shows its Node",
                        lab -> lab.running(NEWER).restored().plan(LAB).changes(),
                        "refused: downgrade at spec.version"),
                row(
                        "what has run counts, though someone has lowered the spec",
                        lab -> lab.running(NEWER)
                                .edit(CONTROL_PLANE, LEADERS, "spec: {version: v1.33.4}")
                                .plan(upgrade("v1.33.5"))
                                .changes(),
                        "refused: downgrade at spec.version"),
                row(
                        "a version that never ran can be taken back",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .machine(LEADERS, FAILED)
                                .plan(LAB)
                                .changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "delete Machine lab-control-plane-2"),
                row(
                        "or corrected",
                        lab -> lab.running(LAB)
                                .applied(NEWER)
                                .machine(LEADERS, BOOTED)
                                .plan(at("v1.34.0"))
                                .changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "later: update MachineDeployment lab-general"),
                row(
                        "pools do not wait for a control plane that never started, or they would first join at the wrong version",
                        lab -> lab.created(NEWER)
                                .machine(LEADERS, FAILED)
                                .machine(POOL, WAITING)
                                .plan(LAB)
                                .changes(),
                        "update KubeadmControlPlane lab-control-plane",
                        "delete Machine lab-control-plane-1",
                        "update MachineDeployment lab-general"),
                row(
                        "an image that is tagged with the old version is refused",
                        lab -> lab.running(LAB)
                                .plan(LAB.withKubernetesVersion("v1.34.1"))
                                .changes(),
                        "refused: unchanged-image at spec.version"),
                row(
                        "an image whose tag names no version is warned of",
                        lab -> lab.running(UNTAGGED)
                                .plan(UNTAGGED.withKubernetesVersion("v1.34.1"))
                                .warnings(),
                        "KubeadmControlPlane .* the version installs nothing.*",
                        "MachineDeployment .* the version installs nothing.*"));
    }
}
