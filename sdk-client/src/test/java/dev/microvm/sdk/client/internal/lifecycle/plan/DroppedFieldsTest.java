package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.WITH_SANS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.kubeadm;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests that a field removed from the blueprint is removed from the cluster, even if another manager owns it too. */
class DroppedFieldsTest extends Table {
    private static final ClusterBlueprint WITH_KEY =
            LAB.toBuilder().addSshKey("root", "ssh-ed25519 AAAA").build();
    private static final String THEIR_KEY = "spec: {sshPublicKeys: [{user: guest, authorizedKeys: [key]}]}";
    private static final String[] POST_COMMANDS = {"spec", "kubeadmConfigSpec", "postKubeadmCommands"};

    static Stream<Arguments> rows() {
        return Stream.of(
                row("an SSH key goes", lab -> lab.running(WITH_KEY).plan(LAB).fields(), "spec.sshPublicKeys"),
                row(
                        "so does one that only another manager wrote",
                        lab -> lab.running(LAB)
                                .edit(MICROVM_CLUSTER, "lab", THEIR_KEY)
                                .plan(LAB)
                                .fields(),
                        "spec.sshPublicKeys"),
                row(
                        "unless manifests are applied, which never gave it",
                        lab -> lab.running(LAB)
                                .edit(MICROVM_CLUSTER, "lab", THEIR_KEY)
                                .plan(lab.render(LAB))
                                .fields()),
                row(
                        "running machines are said to keep the key",
                        lab -> lab.running(WITH_KEY).plan(LAB).warnings(),
                        "An SSH key is removed, but the running machines keep it.*"),
                row(
                        "a new key needs no warning",
                        lab -> lab.running(LAB).plan(WITH_KEY).warnings()),
                row(
                        "a label goes",
                        lab -> lab.running(patched(LAB, DEPLOYMENT, POOL, "metadata: {labels: {team: edge}}"))
                                .plan(LAB)
                                .fields(),
                        "metadata.labels.team"),
                row(
                        "a pool's host goes, whoever set it",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, POOL, "spec: {template: {spec: {failureDomain: x}}}")
                                .plan(LAB)
                                .fields(),
                        "spec.template.spec.failureDomain"),
                row(
                        "a field that no blueprint speaks of stays",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, POOL, "{metadata: {labels: {a: b}}, spec: {paused: true}}")
                                .plan(LAB)
                                .fields()),
                row(
                        "a size that the manifest leaves out stays",
                        lab -> lab.running(LAB)
                                .plan(patched(LAB, DEPLOYMENT, POOL, "spec: {replicas: null}"))
                                .fields()),
                row(
                        "one argument goes, and another manager's stays",
                        lab -> {
                            lab.running(arguments("a", "b"))
                                    .change(
                                            CONTROL_PLANE,
                                            LEADERS,
                                            tree -> tree.withAt(listed("a", "b", "theirs"), Applies.ARGUMENTS))
                                    .applied(arguments("b"));
                            return lab.get(CONTROL_PLANE, LEADERS).tree().trees(Applies.ARGUMENTS).stream()
                                    .map(item -> item.string("name"))
                                    .toList();
                        },
                        "b",
                        "theirs"),
                row(
                        "the last patch of the clusterConfiguration leaves an empty one on v1beta1",
                        lab -> new Lab(Layout.V1BETA1)
                                .running(WITH_SANS)
                                .plan(LAB)
                                .wanted(CONTROL_PLANE, "spec", "kubeadmConfigSpec", "clusterConfiguration"),
                        "{}"),
                row(
                        "and one with a default on v1beta2, which refuses an empty one",
                        lab -> new Lab(Layout.V1BETA2)
                                .running(WITH_SANS)
                                .plan(LAB)
                                .wanted(CONTROL_PLANE, "spec", "kubeadmConfigSpec", "clusterConfiguration"),
                        "{\"certificateValidityPeriodDays\":365}"),
                row(
                        "and the next apply leaves that as it is",
                        lab -> lab.running(WITH_SANS).applied(LAB).plan(LAB).requests()),
                row(
                        "a control plane that never had a clusterConfiguration gets none",
                        lab -> lab.running(LAB)
                                .plan(LAB)
                                .wanted(CONTROL_PLANE, "spec", "kubeadmConfigSpec", "clusterConfiguration")),
                row(
                        "v1beta1 also keeps etcd's object",
                        lab -> new Lab(Layout.V1BETA1)
                                .running(kubeadm("clusterConfiguration: {etcd: {local: {dataDir: /etcd}}}"))
                                .plan(LAB)
                                .wanted(CONTROL_PLANE, "spec", "kubeadmConfigSpec", "clusterConfiguration"),
                        "{\"etcd\":{\"local\":{}}}"),
                row(
                        "a new control plane does not restart kube-vip",
                        lab -> lab.plan(LAB).wanted(CONTROL_PLANE, POST_COMMANDS)),
                row(
                        "an older one keeps that command, and so its machines",
                        lab -> lab.running(LAB)
                                .change(
                                        CONTROL_PLANE,
                                        LEADERS,
                                        tree -> tree.withAt(List.of(SuperAdminSwitch.OFF), POST_COMMANDS))
                                .plan(LAB)
                                .requests()));
    }

    private static List<Tree> listed(String... names) {
        return Stream.of(names).map(name -> Tree.of("name", name)).toList();
    }

    private static ClusterBlueprint arguments(String... names) {
        return kubeadm("clusterConfiguration: {apiServer: {extraArgs: " + Json.toText(listed(names)) + "}}");
    }
}
