package dev.microvm.sdk.model.internal.clusterapi.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Covers the defaults and the form of a denial. Each rule has its cases among the validator's. */
class WebhooksTest {
    private static Tree object(String apiVersion, String kind, String spec) {
        return Yaml.readTree("{apiVersion: %s, kind: %s, metadata: {name: a, namespace: ns}, spec: %s}"
                .formatted(apiVersion, kind, spec));
    }

    private static Tree controlPlane(String version, String spec) {
        return Webhooks.mutate(object("controlplane.cluster.x-k8s.io/" + version, "KubeadmControlPlane", spec), null);
    }

    @Test
    void defaultsAControlPlaneByItsVersion() {
        String spec = "{version: 1.33.4, machineTemplate: {infrastructureRef: {name: t}},"
                + " kubeadmConfigSpec: {initConfiguration: {}}}";
        assertThat(controlPlane("v1beta1", spec).tree("spec")).isEqualTo(Yaml.readTree("""
                version: v1.33.4
                replicas: 1
                machineTemplate: {metadata: {}, infrastructureRef: {name: t, namespace: ns}}
                rolloutStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
                kubeadmConfigSpec:
                  format: cloud-config
                  initConfiguration: {localAPIEndpoint: {}, nodeRegistration: {imagePullPolicy: IfNotPresent}}
                """));
        assertThat(controlPlane("v1beta2", "{version: v1.33.4}").tree("spec")).isEqualTo(Yaml.readTree("""
                version: v1.33.4
                replicas: 1
                rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}
                """));
    }

    @Test
    void labelsADeploymentAndIsIdempotent() {
        Tree once = Webhooks.mutate(
                object("cluster.x-k8s.io/v1beta2", "MachineDeployment", "{clusterName: c, selector: {}}"), null);
        Tree labels = Tree.of("cluster.x-k8s.io/cluster-name", "c", "cluster.x-k8s.io/deployment-name", "a");
        assertThat(once.tree("spec", "selector", "matchLabels")).isEqualTo(labels);
        assertThat(once.tree("spec", "template", "metadata", "labels")).isEqualTo(labels);
        assertThat(once.tree("metadata", "labels")).isEqualTo(Tree.of("cluster.x-k8s.io/cluster-name", "c"));
        assertThat(Webhooks.mutate(once, once)).isEqualTo(once);
    }

    @Test
    void keepsAnAutoscaledCountWithinItsBounds() {
        String prefix = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-";
        Tree scaled = object("cluster.x-k8s.io/v1beta1", "MachineDeployment", "{}")
                .withAt(Tree.of(prefix + "min-size", "3", prefix + "max-size", "5"), "metadata", "annotations");
        assertThat(Webhooks.mutate(scaled, null).at("spec", "replicas")).isEqualTo(3L);
        assertThat(Webhooks.mutate(scaled, scaled.withAt(9, "spec", "replicas")).at("spec", "replicas"))
                .isEqualTo(5L);
    }

    @ParameterizedTest
    @CsvSource({
        "v1beta1, Machine, nodeDeletionTimeout, 10s",
        "v1beta2, Machine, deletion.nodeDeletionTimeoutSeconds, 10",
        "v1beta1, MachineHealthCheck, nodeStartupTimeout, 10m0s",
        "v1beta1, MachineHealthCheck, maxUnhealthy, 100%",
        "v1beta2, MachineHealthCheck, checks.nodeStartupTimeoutSeconds, 600"
    })
    void fillsTimeouts(String version, String kind, String path, String expected) {
        Tree mutated = Webhooks.mutate(object("cluster.x-k8s.io/" + version, kind, "{clusterName: c}"), null);
        assertThat(Field.root(mutated).at("spec." + path).value()).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1beta1 | kubeadmConfigSpec.files[0]         | {path: /a, owner: "", append: false} | {path: /a}
            v1beta1 | kubeadmConfigSpec.users[0]         | {name: a, shell: "", inactive: false} | {name: a, shell: "", inactive: false}
            v1beta1 | kubeadmConfigSpec.diskSetup        | {partitions: [{device: a}], filesystems: []} | {partitions: [{device: a, layout: false}]}
            v1beta1 | kubeadmConfigSpec.ntp              | {servers: [], later: ""} | {later: ""}
            v1beta1 | remediationStrategy                | {minHealthyPeriod: 1.5h} | {minHealthyPeriod: 1h30m0s, retryPeriod: 0s}
            v1beta2 | kubeadmConfigSpec.files[0]         | {path: /a, owner: "", append: false} | {path: /a, owner: "", append: false}
            v1beta2 | rollout                            | {before: {}} | {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}
            v1beta2 | rollout | {after: "2030-01-01T02:00:00.5+01:00", before: {}} | {after: "2030-01-01T01:00:00Z", before: {}, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}
            """)
    void writesASpecBackAsGoDoes(String version, String place, String sent, String answered) {
        String[] path = place.replace("[0]", "").split("\\.", -1);
        Function<String, Object> read =
                text -> place.endsWith("]") ? List.of(Yaml.readTree(text)) : Yaml.readTree(text);
        Tree mutated = controlPlane(version, Json.toText(Tree.EMPTY.withAt(read.apply(sent), path)));
        assertThat(mutated.tree("spec").at(path)).isEqualTo(read.apply(answered));
    }

    @Test
    void refusesAValueThatItCannotReadBeforeTheSchemaDoes() {
        Tree unreadable = controlPlane("v1beta1", "{rolloutStrategy: fast}");
        assertThat(unreadable.at("spec", "rolloutStrategy")).isEqualTo("fast");
        Denial denial = Webhooks.refusalToMutate(unreadable, null).orElseThrow();
        assertThat(denial.code()).isEqualTo(400);
        assertThat(denial.message()).contains("\"default.kubeadmcontrolplane.", "cannot unmarshal string");
    }

    @Test
    void aV1beta2KubeadmConfigMeetsOnlyTheValidatingWebhook() {
        Tree config = object(
                "bootstrap.cluster.x-k8s.io/v1beta2",
                "KubeadmConfig",
                "{initConfiguration: {bootstrapTokens: [{token: bad}]}}");
        assertThat(Webhooks.refusalToMutate(config, null)).isEmpty();
        assertThat(Webhooks.validate(config, null).map(Denial::code)).contains(400);
    }

    @Test
    void labelsASetWithTheHashOfANameThatIsTooLong() {
        Tree set = object("cluster.x-k8s.io/v1beta2", "MachineSet", "{}").withAt("a".repeat(64), "metadata", "name");
        assertThat(Webhooks.mutate(set, null).tree("spec", "selector", "matchLabels"))
                .containsEntry("cluster.x-k8s.io/set-name", "hash_2W8PhQ_z");
    }

    @Test
    void formatsADenialAsTheServerDoes() {
        Tree cluster =
                Webhooks.mutate(object("infrastructure.cluster.x-k8s.io/v1alpha1", "MicrovmCluster", "{}"), null);
        assertThat(Webhooks.validate(cluster, null).orElseThrow().message())
                .isEqualTo("admission webhook \"validation.microvmcluster.infrastructure.cluster.x-k8s.io\" denied the"
                        + " request: MicrovmCluster.infrastructure.cluster.x-k8s.io \"a\" is invalid: spec.placement:"
                        + " Forbidden: you must supply configuration for a placement option");
        assertThat(Webhooks.validate(cluster, cluster)).isEmpty();
    }

    @Test
    void aMicrovmMachineCanBeEdited() {
        Tree machine =
                object("infrastructure.cluster.x-k8s.io/v1alpha1", "MicrovmMachine", "{networkInterfaces: [{}]}");
        assertThat(Webhooks.mutate(machine, null)).isEqualTo(machine);
        assertThat(Webhooks.validate(machine.withAt(4, "spec", "vcpu"), machine))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "v1beta1, 0, replicas cannot be 0",
        "v1beta2, 0, replicas should be greater than zero",
        "v1beta2, 2, replicas cannot be an even number when etcd is stacked",
        "v1beta1, 3,"
    })
    void validatesTheScaleOfAControlPlane(String version, long replicas, String reason) {
        assertThat(Webhooks.validateScale(controlPlane(version, "{}"), replicas).map(Denial::reason))
                .isEqualTo(Optional.ofNullable(reason));
    }
}
