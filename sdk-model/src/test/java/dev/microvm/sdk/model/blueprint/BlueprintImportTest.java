package dev.microvm.sdk.model.blueprint;

import static dev.microvm.sdk.model.blueprint.RandomSettings.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BlueprintImportTest {
    @ParameterizedTest
    @EnumSource
    void seededBlueprintsComeBackEqualAlsoWithTheWebhooksDefaults(Layout layout) {
        for (int seed = 0; seed < 200; seed++) {
            ClusterBlueprint blueprint = new RandomSettings(seed).blueprint();
            Manifests rendered = blueprint.render(layout.version());
            Manifests stored = Manifests.of(rendered.resources().stream()
                    .map(object -> Unstructured.fromTree(Webhooks.mutate(Tree.from(object.toTree()), null)))
                    .toList());

            for (Manifests objects : List.of(rendered, stored)) {
                BlueprintImport imported = BlueprintImport.of(objects);
                assertThat(imported.blueprint())
                        .as("seed %d", seed)
                        .usingRecursiveComparison()
                        .isEqualTo(blueprint);
                assertThat(imported.warnings()).isEmpty();
            }
        }
    }

    @Test
    void credentialsBecomeTheNamesOfTheirSecrets() {
        ClusterBlueprint blueprint = PLAIN.withHosts(
                Host.of(HostAccess.ofPlaintext("host-a.example:9090").withToken("hunter2")));

        BlueprintImport imported = BlueprintImport.of(blueprint.render(ClusterApiVersion.V1BETA1));

        assertThat(imported.blueprint()).isEqualTo(PLAIN.withTokenSecret("lab-host-tokens"));
        assertThat(imported.warnings()).singleElement().asString().contains("lab-host-tokens");
    }

    @Test
    void aPatchForTheOtherVersionIsNotLost() {
        ClusterBlueprint blueprint = PLAIN.withPatches(
                ObjectPatch.of("MachineDeployment", "lab-general", Yaml.readTree("spec: {minReadySeconds: 5}"))
                        .withClusterApi(ClusterApiVersion.V1BETA1),
                ObjectPatch.of(
                                "MachineDeployment",
                                "lab-general",
                                Yaml.readTree("spec: {template: {spec: {minReadySeconds: 5}}}"))
                        .withClusterApi(ClusterApiVersion.V1BETA2));

        assertThat(BlueprintImport.of(blueprint.render(ClusterApiVersion.V1BETA1))
                        .blueprint())
                .isEqualTo(blueprint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            KubeadmControlPlane   | lab-control-plane | metadata: {name: leaders}
            MicrovmCluster        | lab               | metadata: {name: lab-hosts, annotations: {a: b}}
            KubeadmControlPlane   | lab-control-plane | spec: {kubeadmConfigSpec: {files: null, preKubeadmCommands: [own-vip], postKubeadmCommands: null}}
            KubeadmConfigTemplate | lab-general       | spec: {template: {spec: {preKubeadmCommands: [a, "echo {{ v1.local_hostname }}"]}}}
            KubeadmConfigTemplate | lab-general       | spec: {template: {spec: {files: [{path: /a, content: no final break}], users: [{name: a}]}}}
            KubeadmConfigTemplate | lab-general       | spec: {template: {spec: {joinConfiguration: {nodeRegistration: {taints: []}}}}}
            MachineDeployment     | lab-general       | spec: {template: {spec: {version: v1.32.0, failureDomain: "elsewhere.example:9090"}}}
            """)
    void whatHasNoTypedFieldIsRenderedAgain(String kind, String name, String changes) {
        for (ClusterApiVersion version : ClusterApiVersion.known()) {
            Manifests original = PLAIN.withPatches(ObjectPatch.of(kind, name, Yaml.readTree(changes)))
                    .render(version);

            assertThat(contentOf(BlueprintImport.of(original).blueprint().render(version)))
                    .isEqualTo(contentOf(original));
        }
    }

    private static List<Tree> contentOf(Manifests manifests) {
        return manifests.resources().stream()
                .map(object -> Tree.from(object.toTree()))
                .map(tree ->
                        tree.tree("metadata", "annotations").isEmpty() ? tree.without("metadata", "annotations") : tree)
                .toList();
    }

    @Test
    void saysWhichObjectIsMissing() {
        Manifests partial = Manifests.of(PLAIN.render(ClusterApiVersion.V1BETA2).resources().stream()
                .filter(object -> !object.kind().equals("MicrovmCluster"))
                .toList());

        assertThatThrownBy(() -> BlueprintImport.of(partial))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("spec.infrastructureRef: the MicrovmCluster \"lab\" is missing");
    }
}
