package dev.microvm.sdk.model.manifest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestsTest {
    private static final String MACHINE = """
            apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
            kind: MicrovmMachine
            metadata:
              name: one
            spec:
              vcpu: 2
              networkInterfaces:
              - guestMac: 52:54:00:12:34:56
            """;
    private static final String SECRET = """
            apiVersion: v1
            kind: Secret
            metadata:
              name: two
            stringData:
              token: hunter2
            """;
    private static final Manifests BOTH = Manifests.parse(MACHINE + "---\n" + SECRET);

    @Test
    void knownKindsAreTypedAndOthersAreNot() {
        assertThat(BOTH.resources()).hasExactlyElementsOfTypes(MicrovmMachine.class, Unstructured.class);
        MicrovmMachine machine = BOTH.find(MicrovmMachine.TYPE, "one").orElseThrow();
        assertThat(machine.spec().networkInterfaces().get(0).guestMac()).contains("52:54:00:12:34:56");
        assertThat(BOTH.find(ResourceTypes.SECRET, "one")).isEmpty();
        assertThat(BOTH).hasToString("Manifests[MicrovmMachine one, Secret two]");
    }

    @Test
    void whatIsWrittenReadsBackEqual() {
        assertThat(Manifests.parse(BOTH.toYaml())).isEqualTo(BOTH).hasSameHashCodeAs(BOTH);
        assertThat(Manifests.parse(BOTH.toJson())).isEqualTo(BOTH);
        assertThat(Manifests.of(BOTH.resources())).isEqualTo(BOTH).isNotEqualTo(Manifests.parse(MACHINE));
    }

    @Test
    void aListStandsForItsItems() {
        Manifests list = Manifests.parse("apiVersion: v1\nkind: List\nitems:\n" + item(MACHINE) + item(SECRET));
        assertThat(list).isEqualTo(BOTH);
        assertThat(list.documents())
                .extracting(Document::index, document -> document.lineOf("metadata.name"))
                .containsExactly(tuple(0, 7), tuple(1, 15));
    }

    @Test
    void itemsOfATypedListGetItsType() {
        Manifests list = Manifests.parse("{apiVersion: v1, kind: SecretList, items: [{metadata: {name: a}}]}");
        assertThat(list.find(ResourceTypes.SECRET, "a")).isPresent();
    }

    @Test
    void aDuplicateKeyInAListBelongsToItsItem() {
        Manifests list = Manifests.parse("kind: List\nitems:\n" + item(MACHINE) + item(SECRET + "  token: b\n"));
        assertThat(list.documents().get(0).errors()).isEmpty();
        assertThat(list.documents().get(1).errors())
                .extracting(SyntaxError::field)
                .containsExactly("stringData.token");
    }

    @Test
    void readsTheManifestsOfADirectoryInOrder(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("b.YML"), SECRET, UTF_16);
        Files.writeString(directory.resolve("a.yaml"), MACHINE);
        Files.writeString(directory.resolve("notes.txt"), "not a manifest");
        Files.writeString(directory.resolve("._a.yaml"), "not a manifest");

        Manifests read = Manifests.read(directory);

        assertThat(read).isEqualTo(BOTH);
        assertThat(read.documents().get(1).file()).endsWith("b.YML");
        assertThatThrownBy(() -> Manifests.read(directory.resolve("absent.yaml")))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageEndingWith("absent.yaml: no such file");
    }

    @Test
    void anUnreadableDocumentIsNeverLeftOutSilently() {
        Manifests manifests = Manifests.parse("a: [\n---\n" + SECRET);
        assertThat(manifests.documents().get(1).resource()).isPresent();
        assertThatThrownBy(manifests::resources)
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("line 1:");
        assertThatThrownBy(manifests::toYaml).isInstanceOf(InvalidException.class);
    }

    @Test
    void saysWhyADocumentIsNoResource() {
        assertThatThrownBy(Manifests.parse(MACHINE.replaceAll("(?m)^ +", ""))::resources)
                .hasMessageContaining("line 4: the indentation has been lost");
        assertThatThrownBy(Manifests.parse("My cluster\n---\n" + SECRET)::resources)
                .hasMessageContaining("line 1:")
                .hasMessageContaining("title line");
        assertThatThrownBy(Manifests.parse(SECRET.replace("kind", "Kind"))::resources)
                .hasMessageContaining("needs 'kind'");
    }

    @Test
    void aScriptsOwnVariablesDoNotMakeATemplate() {
        assertThat(Manifests.parse(SECRET.replace("hunter2", "${HOME}")).hasVariables())
                .isFalse();
        assertThat(Manifests.parse(SECRET.replace("two", "${NAME}")).hasVariables())
                .isTrue();
        assertThat(Manifests.parse(MACHINE.replace("vcpu: 2", "vcpu: ${N:=2}")).hasVariables())
                .isTrue();
        assertThat(Manifests.parse(MACHINE.replace("vcpu: 2", "volumes: [${V}]"))
                        .hasVariables())
                .isTrue();
    }

    private static String item(String document) {
        return "- " + document.indent(2).substring(2);
    }
}
