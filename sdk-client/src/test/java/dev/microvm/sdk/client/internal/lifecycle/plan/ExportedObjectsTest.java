package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.plus;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.SECRET;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests what happens to objects exported from one server when they are applied to another. */
class ExportedObjectsTest extends Table {
    private static final String CLUSTER_API = "cluster.x-k8s.io/v1beta1";

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "what the server set and the SDK's notes are dropped",
                        lab -> secret(
                                        lab,
                                        "uid: old, resourceVersion: '7', generation: 3, annotations: {microvm.dev/turn: x}")
                                .wanted(SECRET, "metadata", "annotations"),
                        "{\"microvm.dev/written-as\":\"default/lab-ca\"}"),
                row(
                        "another cluster's label is dropped, and a Secret is marked for a move",
                        lab -> secret(lab, "labels: {applied.microvm.dev/other: default}")
                                .wanted(SECRET, "metadata", "labels"),
                        "{\"clusterctl.cluster.x-k8s.io/move\":\"\",\"applied.microvm.dev/lab\":\"default\"}"),
                row("an old UID is dropped", lab -> secret(lab, "uid: old").wanted(SECRET, "metadata", "uid")),
                row(
                        "an owner from the other server is dropped",
                        lab -> secret(lab, owner(CLUSTER_API, "Cluster", "old"))
                                .wanted(SECRET, "metadata", "ownerReferences")),
                row(
                        "so is one of any kind that comes with the cluster",
                        lab -> secret(lab, owner("infrastructure.cluster.x-k8s.io/v1alpha1", "MicrovmCluster", "old"))
                                .wanted(SECRET, "metadata", "ownerReferences")),
                row(
                        "an owner that is on this server stays",
                        lab -> secret(
                                        lab.running(LAB),
                                        owner(
                                                CLUSTER_API,
                                                "Cluster",
                                                lab.get(CLUSTER, "lab").uid()))
                                .wanted(SECRET, "metadata", "ownerReferences"),
                        ".*\"Cluster\".*"),
                row(
                        "the caller's own owner stays",
                        lab -> secret(lab, owner("example.com/v1", "Tenant", "theirs"))
                                .wanted(SECRET, "metadata", "ownerReferences"),
                        ".*\"Tenant\".*"),
                row(
                        "what a controller made is not marked as ours to delete",
                        lab -> secret(lab, owner("controlplane." + CLUSTER_API, "KubeadmControlPlane", "old"))
                                .wanted(SECRET, "metadata", "labels", "applied.microvm.dev/lab")),
                row(
                        "stringData becomes data, from which a key can be removed",
                        lab -> lab.plan(plus(
                                        lab.render(LAB),
                                        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: b}}"))
                                .wanted(SECRET, "data"),
                        "{\"a\":\"Yg==\"}"));
    }

    private static Planned secret(Lab lab, String metadata) {
        return lab.plan(
                plus(lab.render(LAB), "{apiVersion: v1, kind: Secret, metadata: {name: lab-ca, " + metadata + "}}"));
    }

    private static String owner(String apiVersion, String kind, String uid) {
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: lab, uid: %s, controller: true}]"
                .formatted(apiVersion, kind, uid);
    }
}
