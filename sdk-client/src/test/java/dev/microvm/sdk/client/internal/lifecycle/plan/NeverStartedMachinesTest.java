package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_B;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITHOUT_HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITH_SANS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.pool;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.upgrade;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.BOOTED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.FAILED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.PENDING;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.REFUSED;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.Stage.WAITING;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_MACHINE;

import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests which control-plane machines a correction deletes. One that may hold data must never be among them. */
class NeverStartedMachinesTest extends Table {
    private static final String FIRST = "lab-control-plane-1";

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a first machine goes whose microVM failed",
                        lab -> first(lab, FAILED).plan(BIGGER).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "a first machine goes that a host refused",
                        lab -> first(lab, REFUSED).plan(BIGGER).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "a first machine goes that is still pending",
                        lab -> first(lab, PENDING).plan(BIGGER).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "a first machine goes that booted and got no Node",
                        lab -> first(lab, BOOTED).plan(BIGGER).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "a first machine goes when the kubeadm spec is corrected",
                        lab -> first(lab, WAITING).plan(WITH_SANS).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "also if that call was cut off after it wrote the control plane",
                        lab -> first(lab, WAITING)
                                .applied(WITH_SANS)
                                .machine(LEADERS, WAITING)
                                .noted(cutOff(lab))
                                .plan(WITH_SANS)
                                .deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "also if another tool made the correction",
                        lab -> first(lab, FAILED)
                                .change(
                                        CONTROL_PLANE,
                                        LEADERS,
                                        tree -> new CapiObject(tree)
                                                .withVersion("v1.33.5")
                                                .tree())
                                .plan(upgrade("v1.33.5"))
                                .deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "it stays while it is up to date",
                        lab -> first(lab, FAILED).plan(LAB).deletions()),
                row(
                        "it stays when only the size changes",
                        lab -> first(lab, FAILED)
                                .plan(LAB.withControlPlaneReplicas(3))
                                .deletions()),
                row(
                        "it is not deleted twice",
                        lab -> first(lab, FAILED)
                                .deleting(MACHINE, FIRST)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "on a removed host it goes once the Cluster has lost that host",
                        lab -> first(lab, PENDING).plan(WITHOUT_HOST_A).deletions(),
                        "later: delete Machine lab-control-plane-1"),
                row(
                        "which the next step sees",
                        lab -> first(lab, PENDING)
                                .applied(WITHOUT_HOST_A)
                                .hostsPublished()
                                .next()
                                .changes(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "a refused one goes at once, so that it can be released",
                        lab -> first(lab, REFUSED).plan(WITHOUT_HOST_A).deletions(),
                        "delete Machine lab-control-plane-1"),
                row(
                        "it waits for a deferred correction",
                        lab -> first(lab, REFUSED)
                                .plan(BIGGER.withHosts(Host.of(HOST_B)))
                                .deletions(),
                        "later: delete Machine lab-control-plane-1"),
                row(
                        "a failed machine goes from a control plane that runs",
                        lab -> lab.running(LAB)
                                .machine(LEADERS, FAILED)
                                .plan(BIGGER)
                                .deletions(),
                        "delete Machine lab-control-plane-2"),
                row(
                        "a pending one stays there, since it may have joined etcd",
                        lab -> lab.running(LAB)
                                .machine(LEADERS, PENDING)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "and so does one that booted",
                        lab -> lab.running(LAB)
                                .machine(LEADERS, BOOTED)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "a worker is left to its pool",
                        lab -> lab.running(LAB)
                                .machine(POOL, FAILED)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "a machine with a Node stays, though its microVM has failed",
                        lab -> lab.running(LAB)
                                .edit(MICROVM_MACHINE, FIRST, "status: {vmState: failed}")
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "the only machine of an initialized control plane stays, though it has no Node",
                        lab -> first(lab, BOOTED).initialized().plan(BIGGER).deletions()),
                row(
                        "the only machine of an initialized control plane stays, though it looks failed",
                        lab -> first(lab, FAILED).initialized().plan(BIGGER).deletions()),
                row(
                        "the only machine of an initialized control plane stays, though it looks refused",
                        lab -> first(lab, REFUSED).initialized().plan(BIGGER).deletions()),
                row(
                        "it stays if only the Cluster says initialized, in either form",
                        lab -> first(lab, BOOTED)
                                .change(
                                        CLUSTER,
                                        "lab",
                                        tree -> tree.withAt(
                                                List.of(Tree.of("type", "ControlPlaneInitialized", "status", "True")),
                                                "status",
                                                "conditions"))
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "it stays if only a worker's bootstrap data says so",
                        lab -> first(lab, BOOTED)
                                .machine(POOL, BOOTED)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "it stays if the controller has said nothing",
                        lab -> first(lab, BOOTED)
                                .edit(CONTROL_PLANE, LEADERS, "status: null")
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "it stays if there is a second",
                        lab -> first(lab, BOOTED)
                                .machine(LEADERS, BOOTED)
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "a restored machine stays, though every status is gone",
                        lab -> alone(lab).restored().plan(BIGGER).deletions()),
                row(
                        "also when its MicrovmMachine has been edited since",
                        lab -> alone(lab)
                                .restored()
                                .edit(MICROVM_MACHINE, FIRST, "metadata: {generation: 2}")
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "also when its Machine has been edited since",
                        lab -> alone(lab)
                                .restored()
                                .edit(MACHINE, FIRST, "metadata: {generation: 2}")
                                .plan(BIGGER)
                                .deletions()),
                row(
                        "also when its MicrovmMachine is yet to be restored",
                        lab -> alone(lab)
                                .restored()
                                .edit(MACHINE, FIRST, "metadata: {generation: 2}")
                                .remove(MICROVM_MACHINE, FIRST)
                                .plan(WITH_SANS)
                                .deletions()),
                row(
                        "also when it was copied while it was pending",
                        lab -> first(lab, PENDING).restored().plan(BIGGER).deletions()));
    }

    private static Lab first(Lab lab, Lab.Stage stage) {
        return lab.created(LAB).machine(LEADERS, stage);
    }

    /** Returns a running cluster with no worker to show that it has run. */
    private static Lab alone(Lab lab) {
        return lab.running(pool("general", 0));
    }

    private static Notes cutOff(Lab lab) {
        return new Notes(
                Notes.turnFor(lab.goal(WITH_SANS)),
                List.of(ObjectKey.of(lab.get(MACHINE, FIRST))),
                List.of(),
                Pending.NONE);
    }
}
