package dev.microvm.sdk.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.capi.v1beta1.BootstrapFile;
import dev.microvm.sdk.model.capi.v1beta1.KubeadmConfigSpec;
import dev.microvm.sdk.model.capi.v1beta1.NodeRegistration;
import dev.microvm.sdk.model.capi.v1beta1.Taint;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.infra.v1alpha1.VmState;
import dev.microvm.sdk.model.infra.v1alpha1.Volume;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.meta.IntOrString;
import dev.microvm.sdk.model.meta.ObjectMeta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ModelsTest {
    private static final Tree ODD_MACHINE = Json.readTree("""
            {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha1", "kind": "MicrovmMachine",
             "metadata": {"name": "m", "creationTimestamp": "2026-01-02T05:04:05+02:00", "labels": {"n": 1, "a": "b"}},
             "spec": {"vcpu": "two", "memoryMb": 1, "volumes": [], "initrd": null, "gpu": {"count": 1}},
             "status": {"vmState": "hibernating"}}""");

    @Test
    void aBuiltObjectWritesOnlyWhatWasSet() {
        MicrovmMachine machine = MicrovmMachine.builder()
                .spec(MicrovmMachineSpec.builder()
                        .vcpu(2)
                        .addVolume(Volume.builder().id("data").readOnly(false).build())
                        .build())
                .build()
                .withName("m");

        assertThat(machine.toTree()).isEqualTo(Json.readTree("""
                {"apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha1", "kind": "MicrovmMachine",
                 "metadata": {"name": "m"}, "spec": {"vcpu": 2, "volumes": [{"id": "data", "readOnly": false}]}}"""));
        assertThat(MicrovmMachine.fromTree(machine.toTree())).isEqualTo(machine).hasSameHashCodeAs(machine);
    }

    @Test
    void anInvalidObjectIsReadAsFarAsItCanBeTyped() {
        MicrovmMachine machine = MicrovmMachine.fromTree(ODD_MACHINE);

        assertThat(machine.spec().vcpu()).isEmpty();
        assertThat(machine.spec().memoryMb()).contains(1L);
        assertThat(machine.spec().extras().toTree()).containsOnlyKeys("vcpu", "volumes", "initrd", "gpu");
        assertThat(machine.labels()).isEqualTo(Map.of("a", "b"));
        assertThat(machine.metadata().creationTimestamp()).contains(Instant.parse("2026-01-02T03:04:05Z"));
        assertThat(machine.status().vmState()).contains(VmState.of("hibernating"));
    }

    @Test
    void anEditChangesNothingElse() {
        MicrovmMachine machine = MicrovmMachine.fromTree(ODD_MACHINE);

        MicrovmMachine edited = machine.withSpec(machine.spec().withVcpu(2)).withLabel("tier", "edge");

        assertThat(edited.toTree())
                .isEqualTo(ODD_MACHINE.withAt(2, "spec", "vcpu").withAt("edge", "metadata", "labels", "tier"));
    }

    @Test
    void aBuilderStartsWithEverythingThatWasRead() {
        MicrovmMachine machine = MicrovmMachine.fromTree(ODD_MACHINE.with("other", 1));

        assertThat(machine.toBuilder().build()).isEqualTo(machine);
        assertThat(machine.spec().toBuilder().vcpu(2).build())
                .isEqualTo(machine.spec().withVcpu(2));
    }

    @Test
    void clearingAFieldRemovesItEvenIfItWasReadInAnUnusualForm() {
        ObjectMeta metadata = MicrovmMachine.fromTree(ODD_MACHINE).metadata();

        assertThat(metadata.withCreationTimestamp(Optional.empty()).toTree()).containsOnlyKeys("name", "labels");
    }

    @Test
    void noTaintsDiffersFromDefaultTaints() {
        assertThat(NodeRegistration.empty().toTree()).isEmpty();
        assertThat(NodeRegistration.empty().withTaints(List.of()).toTree()).isEqualTo(Tree.of("taints", List.of()));
    }

    @Test
    void innerListsAreCopied() {
        List<Taint> taints = new ArrayList<>();
        List<String> mount = new ArrayList<>(List.of("/dev/vdb"));
        NodeRegistration node = NodeRegistration.builder().taints(taints).build();
        KubeadmConfigSpec spec = KubeadmConfigSpec.builder().addMount(mount).build();

        taints.add(Taint.empty());
        mount.add("/data");

        assertThat(node.taints()).contains(List.of());
        assertThat(spec.mounts()).containsExactly(List.of("/dev/vdb"));
    }

    @Test
    void extrasCanBeEdited() {
        MicrovmMachineSpec spec = MicrovmMachineSpec.fromTree(Map.of("old", 1));

        assertThat(spec.withExtras(spec.extras().without("old").with("new", 2)).toTree())
                .isEqualTo(Map.of("new", 2L));
    }

    @Test
    void anIntOrStringNumberDiffersFromTheSameDigitsAsText() {
        assertThat(List.of(IntOrString.of(1), IntOrString.of("1")))
                .extracting(IntOrString::number, IntOrString::text)
                .containsExactly(tuple(Optional.of(1L), Optional.empty()), tuple(Optional.empty(), Optional.of("1")));
    }

    @Test
    void anUnstructuredObjectTakesOtherMetadata() {
        ObjectMeta metadata = ObjectMeta.builder().name("b").namespace("edge").build();

        assertThat(Unstructured.of(ResourceTypes.SECRET, "a")
                        .withLabel("x", "1")
                        .withMetadata(metadata))
                .isEqualTo(Unstructured.of(ResourceTypes.SECRET, "b").withNamespace("edge"));
    }

    @Test
    void aTypeSplitsItsApiVersion() {
        assertThat(List.of(ResourceTypes.DEPLOYMENT, ResourceTypes.SECRET))
                .extracting(ResourceType::group, ResourceType::version)
                .containsExactly(tuple("apps", "v1"), tuple("", "v1"));
    }

    @Test
    void aDocumentOfAnotherKindIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MicrovmMachine.fromTree(ODD_MACHINE.with("kind", "MicrovmCluster")))
                .withMessageContainingAll("MicrovmMachine", "MicrovmCluster");
    }

    @Test
    void toStringShowsNoSecret() {
        Unstructured secret = Unstructured.of(ResourceTypes.SECRET, "tokens").with("stringData", Map.of("a", "hush"));
        BootstrapFile file = BootstrapFile.fromTree(Map.of("path", "/key", "content", "hush", "other", "hush"));

        assertThat(secret).hasToString("Secret tokens");
        assertThat(file.toString()).contains("/key").doesNotContain("hush");
    }

    @Test
    void aTypeConvertsAnUnstructuredObjectAndFillsInWhatAListItemLacks() {
        assertThat(MicrovmMachine.TYPE.convert(Unstructured.fromTree(ODD_MACHINE)))
                .isEqualTo(MicrovmMachine.fromTree(ODD_MACHINE));
        assertThat(ResourceTypes.SECRET.fromTree(Tree.of("metadata", Tree.of("name", "s"))))
                .isEqualTo(Unstructured.of(ResourceTypes.SECRET, "s"));
    }
}
