package dev.microvm.sdk.client.internal.lifecycle.plan;

import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.LAB;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.UPGRADE;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.patched;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Blueprints.plus;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.LEADERS;
import static dev.microvm.sdk.client.internal.lifecycle.plan.Lab.POOL;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_MAP;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.SECRET;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Tests the changes that are refused because they conflict with something or would break the cluster. */
class RefusalsTest extends Table {

    static Stream<Arguments> rows() {
        return Stream.of(
                row(
                        "a cluster that is being deleted",
                        lab -> lab.running(LAB)
                                .deleting(CLUSTER, "lab")
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .* it is being deleted"),
                row(
                        "an object that is being deleted",
                        lab -> lab.running(LAB)
                                .deleting(CONTROL_PLANE, LEADERS)
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .* is still being deleted"),
                row(
                        "another cluster's pool",
                        lab -> lab.running(LAB)
                                .edit(DEPLOYMENT, POOL, "spec: {clusterName: other}")
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .* belongs to the cluster other"),
                row(
                        "an earlier cluster's certificates",
                        lab -> lab.edit(
                                        SECRET,
                                        "lab-ca",
                                        "metadata: {ownerReferences: [{kind: KubeadmControlPlane, name: x}]}")
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .*lab-ca is left over from an earlier cluster.*"),
                row(
                        "an object that the garbage collector is about to take",
                        lab -> lab.edit(
                                        MICROVM_CLUSTER,
                                        "lab",
                                        "metadata: {ownerReferences: [{kind: Cluster, name: lab}]}")
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .* is left over from an earlier cluster.*"),
                row(
                        "someone's ConfigMap with the name that a creation needs",
                        lab -> lab.edit(CONFIG_MAP, "lab-apply-turn", "data: {a: b}")
                                .plan(LAB)
                                .changes(),
                        "ConflictException: .* apply needs the name of .*"),
                row(
                        "an upgrade of no cluster",
                        lab -> lab.plan(UPGRADE).changes(),
                        "NotFoundException: There is no cluster default/lab"),
                row(
                        "a cluster with a topology",
                        lab -> lab.running(LAB)
                                .edit(CLUSTER, "lab", "spec: {topology: {version: v1.33.4}}")
                                .plan(LAB)
                                .changes(),
                        "refused: topology at spec.topology"),
                row(
                        "another provider's cluster",
                        lab -> lab.running(LAB)
                                .edit(CLUSTER, "lab", "spec: {infrastructureRef: {kind: DockerCluster}}")
                                .plan(LAB)
                                .changes(),
                        "refused: fixed-for-life at spec.infrastructureRef"),
                row(
                        "another control plane",
                        lab -> lab.running(LAB)
                                .plan(patched(LAB, CLUSTER, "lab", "spec: {controlPlaneRef: {name: other}}"))
                                .changes(),
                        "refused: fixed-for-life at spec.controlPlaneRef"),
                row(
                        "but a reference that leads nowhere may be corrected",
                        lab -> lab.running(LAB)
                                .edit(CLUSTER, "lab", "spec: {controlPlaneRef: {name: typo}}")
                                .plan(LAB)
                                .fields(),
                        "spec.controlPlaneRef.name"),
                row(
                        "another endpoint",
                        lab -> lab.running(LAB)
                                .edit(CLUSTER, "lab", "spec: {controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}}")
                                .plan(LAB.withControlPlaneEndpoint("192.0.2.26"))
                                .changes(),
                        "refused: fixed-for-life at spec.controlPlaneEndpoint"),
                row(
                        "another range for Pods",
                        lab -> lab.running(LAB)
                                .plan(LAB.withPodCidrs("10.244.0.0/16"))
                                .changes(),
                        "refused: fixed-for-life at spec.clusterNetwork.pods"),
                row(
                        "but not before there are machines",
                        lab -> lab.created(LAB)
                                .plan(LAB.withPodCidrs("10.244.0.0/16"))
                                .changes(),
                        "update Cluster lab"),
                row(
                        "an object without a name",
                        lab -> lab.plan(plus(
                                        lab.render(LAB),
                                        "{apiVersion: v1, kind: Secret, metadata: {generateName: a-}}"))
                                .changes(),
                        "refused: FieldValueRequired at metadata.name"));
    }
}
