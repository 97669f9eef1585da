package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A GitOps repository with one mistake in it. */
class ValidateRepositoryTest {
    private static final String MISTAKE = "vcpu: 0";
    private static final String TOTALS =
            "1 error, 1 warning. Skipped 12 paths: Helm template (2), SOPS file (1), hidden (1),"
                    + " kustomization (2), kustomize patch (3), not a manifest (3).";

    @TempDir
    Path root;

    private Path broken;
    private int line;

    @BeforeEach
    void writeRepository() throws IOException {
        String cluster = Outcome.of("render", "lab.yaml").out();
        write("base/cluster.yaml", cluster);
        write("base/kustomization.yaml", "resources: [cluster.yaml]");
        write("overlays/prod/kustomization.yaml", """
                apiVersion: kustomize.config.k8s.io/v1beta1
                kind: Kustomization
                resources: [../../base]
                patchesStrategicMerge: [size.yaml]
                patches:
                - path: patches/image.yaml
                - {path: ../common/replicas.yaml, target: {kind: MachineDeployment}}
                """);
        String patch =
                "{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachineTemplate, metadata: {name: a},"
                        + " spec: {template: {spec: {vcpu: 4}}}}";
        write("overlays/prod/size.yaml", patch);
        write("overlays/prod/patches/image.yaml", patch);
        write("overlays/common/replicas.yaml", "- {op: replace, path: /spec/replicas, value: 5}");
        write("chart/Chart.yaml", "apiVersion: v2\nname: lab\nversion: 1.0.0");
        write("chart/values.yaml", "target:\n  apiVersion: apps/v1\n  kind: Deployment");
        write("chart/templates/cluster.yaml", "{{- if .Values.enabled }}\napiVersion: v1\nkind: ConfigMap\n{{- end }}");
        write("chart/templates/tests/pod.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}");
        write("secrets/tokens.yaml", """
                apiVersion: v1
                kind: Secret
                metadata: {name: tokens}
                data: {a: "ENC[AES256_GCM,data:x,type:str]"}
                sops: {mac: "ENC[AES256_GCM,data:y,type:str]", version: 3.9.0}
                """);
        write(".github/workflows/ci.yml", "on: push");
        write("package.json", "{\"name\": \"docs\"}");
        write(
                "apps/web.yaml",
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}\n---\n{apiVersion: v1, kind: Service, metadata: {name: web}}");

        String planted = cluster.replaceFirst("vcpu: 2", MISTAKE);
        broken = write("sites/new york, east/cluster.yaml", planted);
        line = planted.lines().map(String::strip).toList().indexOf(MISTAKE) + 1;
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private Outcome validate(String format) {
        Outcome outcome =
                Outcome.of("validate", root.toString(), "--recursive", "--disable", "no-cni", "--format", format);
        assertThat(outcome.status()).isEqualTo(1);
        return outcome;
    }

    @Test
    void asText() {
        Outcome outcome = validate("text");

        assertThat(outcome.linesWith(": error: "))
                .singleElement()
                .asString()
                .startsWith(broken + ":" + line + ": error: MicrovmMachineTemplate");
        assertThat(outcome.linesWith("[no-schema]")).singleElement().asString().contains("Deployment (1), Service (1)");
        assertThat(outcome.out()).contains(TOTALS);
    }

    @Test
    void asJson() throws IOException {
        Outcome outcome = validate("json");
        JsonNode findings = new ObjectMapper().readTree(outcome.out());

        assertThat(findings.findValuesAsText("severity")).containsExactly("warning", "error");
        assertThat(findings.at("/1/file").asText()).isEqualTo(broken.toString());
        assertThat(findings.at("/1/line").asInt()).isEqualTo(line);
        assertThat(findings.get(1).has("namespace")).isTrue();
        assertThat(outcome.err()).contains(TOTALS);
    }

    @Test
    void asGithubCommands() {
        assertThat(validate("github").linesWith("::error "))
                .singleElement()
                .asString()
                .contains("/sites/new york%2C east/cluster.yaml,line=" + line
                        + ",title=invalid-value::MicrovmMachineTemplate");
    }

    @Test
    void asSarif() throws IOException {
        JsonNode log = new ObjectMapper().readTree(validate("sarif").out());
        Schema schema;
        try (InputStream in = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                    .getSchema(in);
        }

        assertThat(schema.validate(log)).isEmpty();
        assertThat(schema.validate(log.get("runs"))).isNotEmpty();
        assertThat(log.at("/runs/0/results").findValuesAsText("level")).containsExactly("warning", "error");
        JsonNode place = log.at("/runs/0/results/1/locations/0/physicalLocation");
        assertThat(Path.of(URI.create(place.at("/artifactLocation/uri").asText())))
                .isEqualTo(broken);
        assertThat(place.at("/region/startLine").asInt()).isEqualTo(line);
    }

    @Test
    void whatIsLeftOutIsSaid() throws IOException {
        Outcome excluded = Outcome.of("validate", root.toString(), "--recursive", "--exclude", "sites/**");
        assertThat(excluded.status()).isZero();
        assertThat(excluded.out()).contains("excluded (1)");

        write("map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
        Outcome flat = Outcome.of("validate", root.toString());
        assertThat(flat.status()).isZero();
        assertThat(flat.out()).contains("subfolder (6)", "add --recursive");

        Outcome.of("validate", root.toString(), "--exclude", "[").assertRefused(2, "--exclude needs a glob");
    }
}
