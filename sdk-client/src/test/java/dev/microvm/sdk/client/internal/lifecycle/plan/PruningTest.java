package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.BIGGER;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_A;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.HOST_B;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.plus;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.withTokens;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_MAP;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.SECRET;

import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests which objects are pruned, and which are kept because they are not this cluster's alone. */
class PruningTest extends Table {
    private static final ClusterBlueprint TOKENS = withTokens(HOST_A, HOST_B);
    private static final String MOTD = "{apiVersion: v1, kind: Secret, metadata: {name: motd}}";
    private static final ClusterBlueprint WITH_FILE = patched(
            LAB,
            CONFIG_TEMPLATE,
            POOL,
            "spec: {template: {spec: {files: [{path: /etc/motd, contentFrom: {secret: {name: motd, key: text}}}]}}}");

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a new cluster is created last",
                        lab -> lab.plan(LAB).changes(),
                        "create MicrovmCluster lab",
                        "create KubeadmControlPlane lab-control-plane",
                        "create MachineDeployment lab-general",
                        "create Cluster lab"),
                row(
                        "an unchanged blueprint writes nothing",
                        lab -> lab.running(LAB).plan(LAB).requests()),
                row(
                        "a pool that leaves the blueprint goes",
                        lab -> lab.running(LAB).plan(LAB.withWorkerPools()).changes(),
                        "delete MachineDeployment lab-general"),
                row(
                        "a pool that is going already is not deleted again",
                        lab -> lab.running(LAB)
                                .deleting(DEPLOYMENT, POOL)
                                .plan(LAB.withWorkerPools())
                                .changes()),
                row(
                        "a pool of another tool stays",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, "lab-extra", "spec: {clusterName: lab}")
                                .plan(LAB)
                                .changes()),
                row(
                        "a renamed copy stays, though it has our label",
                        lab -> lab.running(LAB).put(copy(lab)).plan(LAB).changes()),
                row(
                        "what 0.1.0 wrote goes, though it has no annotation",
                        lab -> lab.running(LAB)
                                .change(DEPLOYMENT, POOL, PruningTest::asReleased)
                                .plan(LAB.withWorkerPools())
                                .changes(),
                        "delete MachineDeployment lab-general"),
                row(
                        "a copy of what 0.1.0 wrote stays",
                        lab -> lab.running(LAB)
                                .put(asReleased(copy(lab)))
                                .plan(LAB)
                                .changes()),
                row(
                        "an object of the same cluster name in another namespace stays",
                        lab -> lab.running(LAB)
                                .edit(CONFIG_MAP, "shared", "metadata: {labels: {applied.microvm.dev/lab: team-b}}")
                                .plan(LAB)
                                .changes()),
                row(
                        "a restored object that lacks our annotation gets it",
                        lab -> lab.running(LAB)
                                .change(DEPLOYMENT, POOL, PruningTest::asReleased)
                                .restored()
                                .plan(LAB)
                                .changes(),
                        "update MachineDeployment lab-general"),
                row("old templates stay", lab -> lab.running(LAB).plan(BIGGER).deletions()),
                row(
                        "a Secret that is neither given nor named goes",
                        lab -> lab.running(TOKENS).plan(LAB).requests(),
                        "APPLY lab",
                        "DELETE lab-host-tokens"),
                row(
                        "a Secret that is still named stays",
                        lab -> lab.running(TOKENS)
                                .plan(LAB.withTokenSecret("lab-host-tokens"))
                                .changes()),
                row(
                        "a Secret stays that only a reused template names",
                        lab -> lab.applied(plus(lab.render(WITH_FILE), MOTD))
                                .rolledOut(POOL)
                                .plan(patched(
                                        WITH_FILE,
                                        CONFIG_TEMPLATE,
                                        POOL,
                                        "spec: {template: {spec: {format: cloud-config}}}"))
                                .changes()),
                row(
                        "a Secret that another cluster has applied only loses our label",
                        lab -> lab.running(TOKENS)
                                .edit(
                                        SECRET,
                                        "lab-host-tokens",
                                        "metadata: {labels: {applied.microvm.dev/other: default}}")
                                .plan(LAB)
                                .requests(),
                        "APPLY lab",
                        "UPDATE lab-host-tokens"),
                row(
                        "a Secret that another cluster names passes to it",
                        lab -> {
                            lab.running(TOKENS)
                                    .edit(MICROVM_CLUSTER, "other", "spec: {tlsSecretRef: lab-host-tokens}")
                                    .applied(LAB);
                            return List.copyOf(Ownership.marksOn(lab.get(SECRET, "lab-host-tokens"))
                                    .keySet());
                        },
                        "applied.microvm.dev/other"),
                row(
                        "an unusual kind is noted first, so that it can be found again",
                        lab -> lab.running(LAB)
                                .plan(plus(lab.render(LAB), "{apiVersion: v1, kind: Service, metadata: {name: api}}"))
                                .changes(),
                        "create ConfigMap lab-applied-kinds",
                        "create Service api"),
                row(
                        "a missing namespace comes before all else",
                        lab -> lab.running(LAB)
                                .plan(plus(
                                        lab.render(LAB), "{apiVersion: v1, kind: Namespace, metadata: {name: edge}}"))
                                .changes(),
                        "create Namespace edge",
                        "create ConfigMap lab-applied-kinds"));
    }

    private static Tree copy(Lab lab) {
        return lab.get(DEPLOYMENT, POOL)
                .tree()
                .withAt("lab-copy", "metadata", "name")
                .without("metadata", "managedFields");
    }

    private static Tree asReleased(Tree object) {
        return object.without("metadata", "annotations");
    }
}
