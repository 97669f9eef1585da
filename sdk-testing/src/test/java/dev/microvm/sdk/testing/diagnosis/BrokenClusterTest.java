package dev.microvm.sdk.testing.diagnosis;

import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.Addon;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetView;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.simulation.SimulatedFault;
import dev.microvm.sdk.testing.simulation.Simulation;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What status, the waits and diagnosis say when something breaks in a cluster that was ready. */
@ParameterizedClass
@ValueSource(strings = {"v1beta1", "v1beta2"})
class BrokenClusterTest {
    @AutoClose
    private final ReadyCluster lab;

    private final Simulation simulation;

    BrokenClusterTest(String version) {
        lab = new ReadyCluster(version);
        simulation = lab.fake.simulation();
    }

    @Test
    void withoutItsApiServerAClusterIsNotReadyAndNoCniIsBlamed() {
        SimulatedFault outage = simulation.stopApiServer("default", "lab");

        // The Machines call their Nodes Ready for five minutes more.
        for (int minutes : new int[] {0, 11}) {
            lab.after(Duration.ofMinutes(minutes));
            assertThat(lab.cluster.status())
                    .hasToString("Running: control plane 1/1 running (0 ready), workers 1/1 running (0 ready)");
            assertThatExceptionOfType(ClusterTimeoutException.class)
                    .isThrownBy(() -> lab.cluster.awaitReady(Duration.ZERO));
            assertThat(lab.assertOnlyCause(CauseCode.API_SERVER_UNREACHABLE, "192.0.2.25:6443")
                            .stuck())
                    .isTrue();
        }
        outage.undo();
        lab.assertRecovers();
    }

    @Test
    void silentNodesAndNodesWithAnotherReasonAreNoMissingCni() {
        simulation.makeNodeNotReady("default", lab.worker.name());
        settle(lab.fake);
        lab.reportCondition(
                Kind.MACHINE,
                Labs.leaders(lab.fake).get(0).name(),
                StatusField.CONDITIONS,
                "{type: NodeReady, status: Unknown, reason: NodeReadyUnknown, message: ''}");

        lab.assertOnlyCause(CauseCode.NODE_NOT_READY, "is in an unknown state", "container runtime is down");
    }

    @Test
    void anAddonThatCannotBeAppliedIsNamedWithTheReason() {
        SimulatedFault refusal = simulation.rejectAddon("default", "lab", "cni", "namespaces \"nowhere\" not found");
        settle(lab.fake);

        lab.assertOnlyCause(CauseCode.ADDON_NOT_APPLIED, "ConfigMap lab-addon-cni", "namespaces \"nowhere\" not found");
        refusal.undo();
        lab.assertRecovers();
    }

    @Test
    void theBindingTellsWhichOfSeveralAddonsIsNotApplied() {
        simulation.rejectAddon("default", "lab", "cni", "forbidden");
        settle(
                lab.fake,
                SMALL.toBuilder()
                        .addAddon(Addon.of(
                                "dns", Manifests.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: dns}}")))
                        .build());
        lab.assertOnlyCause(CauseCode.ADDON_NOT_APPLIED, "one of ConfigMap lab-addon-cni, ConfigMap lab-addon-dns");

        ResourceType<Unstructured> type = ResourceSetView.bindingType(lab.worker.layout());
        Resources<Unstructured> crds = lab.fake.client().resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION);
        String crd = crds.create(Unstructured.of(crds.type(), type.plural() + "." + Kind.RESOURCE_SET.group())
                        .with("spec", Yaml.readTree("""
                                group: addons.cluster.x-k8s.io
                                scope: Namespaced
                                names: {kind: ClusterResourceSetBinding, plural: clusterresourcesetbindings}
                                versions:
                                - name: %s
                                  served: true
                                  storage: true
                                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                                """.formatted(
                                        lab.worker.layout().version().value()))))
                .name();
        crds.await(crd, Conditions.isTrue("Established"), Labs.PATIENCE);
        lab.fake.client().resources(type).create(Unstructured.of(type, "lab").with("spec", Yaml.readTree("""
                bindings:
                - clusterResourceSetName: lab-addons
                  resources:
                  - {kind: ConfigMap, name: lab-addon-cni, applied: false}
                  - {kind: ConfigMap, name: lab-addon-dns, applied: true}
                """)));
        lab.assertOnlyCause(CauseCode.ADDON_NOT_APPLIED, "The add-on in ConfigMap lab-addon-cni is not applied");
    }

    @Test
    void aBlockedDrainNamesThePodAndTheBudget() {
        simulation.blockDrains("default", "lab", "shop/db-0", "database");
        lab.cluster.scale("general", 0);
        settle(lab.fake);

        Cause cause = lab.assertOnlyCause(CauseCode.DELETION_HELD, "Pod shop/db-0", "budget database");
        assertThat(cause.nextStep()).contains("disruption budget").doesNotContain("hosts");
    }

    @Test
    void aDeletionThatNoControllerHasSeenIsNotCalledNotDeleting() {
        simulation.hold();
        lab.cluster.delete();

        assertThat(lab.assertOnlyCause(CauseCode.DELETION_HELD, "Cluster default/lab is held")
                        .toString())
                .doesNotContain("NotDeleting");
    }

    @Test
    void aMachineWhoseNodeWasDeletedHasNoNode() {
        simulation.deleteNode("default", lab.worker.name());
        settle(lab.fake);

        assertThat(lab.cluster.status()).hasToString("Degraded: control plane 1/1 running, workers 0/1 running");
        assertThat(lab.cluster.describe().pools().get(0).machines().get(0).nodeName())
                .isEmpty();
        lab.assertAwaitRunningGoesOn();
        lab.assertOnlyCause(CauseCode.NO_NODE, lab.worker + " has no Node", "call replaceMachine");
        Labs.resources(lab.fake, Kind.MACHINE).delete(lab.worker.name());
        lab.assertRecovers();
    }

    @Test
    void aNodeWithoutAMachineIsACauseWithItsRemedy() {
        SimulatedFault stray = simulation.addNodeWithoutMachine("default", "lab", "left-behind");
        settle(lab.fake);

        lab.assertOnlyCause(CauseCode.NODE_WITHOUT_MACHINE, "Node left-behind", "kubectl delete node");
        stray.undo();
        lab.assertRecovers();
    }

    @Test
    void aMachineWithoutANodeHidesNoOtherCause() {
        simulation.makeNodeNotReady("default", lab.worker.name());
        simulation.rejectAddon("default", "lab", "cni", "forbidden");
        simulation.blockJoins("default", "lab");
        lab.cluster.scale("general", 2);
        settle(lab.fake);

        assertThat(lab.cluster.status().phase()).isEqualTo(ClusterPhase.SCALING);
        assertThat(lab.codes())
                .containsExactly(CauseCode.NO_NODE, CauseCode.ADDON_NOT_APPLIED, CauseCode.NODE_NOT_READY);
    }

    @Test
    void aKubeadmConfigThatMissesASecretIsQuotedAsFarAsTheRightsGo() {
        ClusterBlueprint blueprint = Labs.patched(
                SMALL,
                Kind.CONFIG_TEMPLATE,
                "lab-general",
                "template: {spec: {users: [{name: ops, passwdFrom: {secret: {name: passwords, key: ops}}}]}}");
        settle(lab.fake, blueprint);

        assertThat(lab.codes()).containsExactly(CauseCode.MISSING_SECRET, CauseCode.WAITING_FOR_BOOTSTRAP_DATA);
        assertThat(lab.diagnose().causes().get(0).evidence())
                .anyMatch(item -> item.matches("KubeadmConfig .*secret not found: default/passwords.*"));

        Labs.resources(lab.fake, Kind.SECRET)
                .create(Unstructured.of(ResourceTypes.SECRET, "passwords").with("stringData", Map.of("dev", "hush")));
        settle(lab.fake);
        lab.forbid(Kind.SECRET);
        assertThat(lab.diagnose().causes().get(0)).satisfies(cause -> {
            assertThat(cause.code()).isEqualTo(CauseCode.MISSING_SECRET_KEY);
            assertThat(cause.toString()).contains("non-existent secret key: \"ops\"");
        });

        lab.forbid(Kind.CONFIG);
        Diagnosis blind = lab.diagnose();
        assertThat(blind.notChecked()).containsExactly("Secrets in default", "KubeadmConfigs in default");
        assertThat(blind.toString()).contains("has no bootstrap Secret", "spec.users");
    }

    @Test
    void anyOtherFailureThatAnObjectReportsIsQuoted() {
        String leader = Labs.leaders(lab.fake).get(0).name();
        String set = lab.worker.owner(Kind.MACHINE_SET).orElseThrow();
        ApiField legacy = StatusField.LEGACY_CONDITIONS;
        lab.reportCondition(
                Kind.MACHINE_SET,
                set,
                legacy,
                "{type: Resized, status: 'False', severity: Warning, reason: ScalingUp, message: ordinary}");
        lab.reportCondition(
                Kind.CLUSTER,
                "lab",
                StatusField.CONDITIONS,
                "{type: Available, status: 'False', reason: NotAvailable, message: lagging}");
        assertThat(lab.codes()).isEmpty();

        lab.reportCondition(
                Kind.MACHINE_SET,
                set,
                legacy,
                "{type: MachinesCreated, status: 'False', severity: Error, reason: BootstrapTemplateCloningFailed, message: quota}");
        lab.reportCondition(
                Kind.MACHINE,
                lab.worker.name(),
                StatusField.CONDITIONS,
                "{type: NodeHealthy, status: 'False', reason: NodeNotHealthy, message: '* Node.DiskPressure: full'}");
        lab.reportCondition(
                Kind.MACHINE,
                leader,
                StatusField.CONDITIONS,
                "{type: EtcdMemberHealthy, status: Unknown, reason: InspectionFailed, message: Failed to connect to etcd}");
        lab.reportCondition(
                Kind.CONTROL_PLANE,
                "lab-control-plane",
                StatusField.CONDITIONS,
                "{type: MachinesReady, status: Unknown, reason: InternalError, message: Please check controller logs}");
        lab.report(Kind.CLUSTER, "lab", StatusField.FAILURE_MESSAGE, "beyond repair");

        lab.assertOnlyCause(
                CauseCode.FAILURE_REPORTED,
                "MachinesCreated=False, BootstrapTemplateCloningFailed: quota",
                lab.worker + " reports NodeHealthy=False, NodeNotHealthy: Node.DiskPressure: full",
                "Failed to connect to etcd",
                "Please check controller logs",
                "beyond repair");
    }
}
