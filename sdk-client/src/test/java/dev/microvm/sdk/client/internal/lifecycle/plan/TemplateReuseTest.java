package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.NEWER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.UPGRADE;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_TEMPLATE;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A stored template with the wanted content is kept, whatever its name. */
class TemplateReuseTest extends Table {

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a new profile gets new templates",
                        lab -> lab.running(LAB).plan(BIGGER).newTemplates(),
                        "create MicrovmMachineTemplate lab-control-plane-.*",
                        "create MicrovmMachineTemplate lab-general-.*"),
                row("the blueprint that matches an upgrade changes nothing", lab -> {
                    lab.running(LAB)
                            .upgraded(UPGRADE)
                            .rolledOut(LEADERS)
                            .upgraded(UPGRADE)
                            .rolledOut(POOL);
                    return lab.plan(NEWER).requests();
                }),
                row(
                        "an equal template of another name is kept",
                        lab -> renamed(lab, "{}").plan(LAB).requests()),
                row(
                        "the server's defaults make no difference",
                        lab -> renamed(lab, "{rootVolume: {readOnly: false}, volumes: []}")
                                .plan(LAB)
                                .requests()),
                row(
                        "a template of other content is not kept",
                        lab -> renamed(lab, "{rootVolume: {readOnly: true}}")
                                .plan(LAB)
                                .changes(),
                        "update MachineDeployment lab-general"),
                row(
                        "an empty kernel argument is content",
                        lab -> renamed(lab, "{kernelCmdline: {quiet: ''}}")
                                .plan(LAB)
                                .changes(),
                        "update MachineDeployment lab-general"),
                row(
                        "a template that is being deleted is not kept",
                        lab -> renamed(lab, "{}")
                                .deleting(MICROVM_TEMPLATE, "theirs")
                                .plan(LAB)
                                .changes(),
                        "update MachineDeployment lab-general"),
                row(
                        "taking a change back returns to the template that the machines have",
                        lab -> renamed(lab, "{}").applied(BIGGER).plan(LAB).disruptions()),
                row(
                        "a bootstrap template is kept though its hash differs",
                        lab -> lab.running(LAB)
                                .plan(bootstrap("format: cloud-config"))
                                .requests()),
                row(
                        "no taints are not the default taints",
                        lab -> lab.running(LAB)
                                .plan(bootstrap("joinConfiguration: {nodeRegistration: {taints: []}}"))
                                .changes(),
                        "update MachineDeployment lab-general"),
                row(
                        "the order of arguments makes no difference",
                        lab -> lab.running(arguments("a", "b"))
                                .plan(arguments("b", "a"))
                                .requests()),
                row(
                        "an edit in place is warned of",
                        lab -> lab.running(LAB)
                                .edit(
                                        MICROVM_TEMPLATE,
                                        lab.get(DEPLOYMENT, POOL).infrastructureName(),
                                        "spec: {template: {spec: {vcpu: 8}}}")
                                .plan(LAB)
                                .warnings(),
                        ".* is edited in place, which replaces no machine.*"));
    }

    /** Returns a running cluster whose pool has a template named {@code theirs}, with these fields beyond ours. */
    private static Lab renamed(Lab lab, String fields) {
        Tree ours = lab.running(LAB)
                .get(MICROVM_TEMPLATE, lab.get(DEPLOYMENT, POOL).infrastructureName())
                .tree();
        return lab.change(MICROVM_TEMPLATE, "theirs", blank -> blank.with("spec", ours.get("spec")))
                .edit(MICROVM_TEMPLATE, "theirs", "spec: {template: {spec: " + fields + "}}")
                .change(
                        DEPLOYMENT,
                        POOL,
                        pool -> new CapiObject(pool)
                                .withInfrastructureName("theirs")
                                .tree())
                .rolledOut(POOL);
    }

    private static ClusterBlueprint bootstrap(String fields) {
        return patched(LAB, CONFIG_TEMPLATE, POOL, "spec: {template: {spec: {" + fields + "}}}");
    }

    private static ClusterBlueprint arguments(String first, String second) {
        return bootstrap("joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: " + first + "}, {name: "
                + second + "}]}}");
    }
}
