package dev.microvm.sdk.model.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepositoryTest {
    private static final Validator VALIDATOR = Validator.create();
    private static final Lab LAB = Lab.V1BETA1;
    private static final List<String> POOL = List.of("workers", "small", "join");
    private static final List<String> ADDONS = List.of("addons", "mesh");

    @TempDir
    Path root;

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Writes each object to a file that is named for its role. */
    private void write(String folder, Lab lab, Predicate<String> roles) throws IOException {
        for (Map.Entry<String, Tree> object : lab.byRole().entrySet()) {
            if (roles.test(object.getKey())) {
                write(folder + "/" + object.getKey() + ".yaml", Yaml.write(object.getValue()));
            }
        }
    }

    private Report recursively() {
        return VALIDATOR.validate(Repository.of(root).recursive());
    }

    private List<String> places(Report report) {
        return report.findings().stream()
                .map(finding -> relative(finding.file()) + " " + finding.rule())
                .toList();
    }

    private String relative(String file) {
        return root.relativize(Path.of(file)).toString().replace(File.separatorChar, '/');
    }

    @Test
    void aClusterIsOneSetWhereverItsObjectsAre() throws IOException {
        write("lab", LAB, role -> !POOL.contains(role) && !ADDONS.contains(role));
        write("lab/pools", LAB.edit("{workers ~.failureDomain: alpha}"), POOL::contains);
        write("addons", LAB, ADDONS::contains);

        assertThat(places(recursively())).containsExactly("lab/pools/workers.yaml failure-domain");
    }

    @Test
    void clustersWithTheSameNameShareNoObjects() throws IOException {
        write("prod", LAB, role -> !ADDONS.contains(role));
        write("staging", LAB.edit("{workers spec.replicas: 1}"), role -> !ADDONS.contains(role) && !role.equals("big"));
        write("shared", LAB.edit("{mesh colour: red}"), ADDONS::contains);

        assertThat(places(recursively()))
                .containsExactly("shared/mesh.yaml unknown-field", "staging/plane.yaml reference-missing");
    }

    @Test
    void twoOverlaysMayEachAddTheSamePool() throws IOException {
        write("base", LAB, role -> !POOL.contains(role) && !role.equals("health"));
        write("overlays/a", LAB, POOL::contains);
        write("overlays/b", LAB.edit("{workers spec.replicas: 9, workers ~.failureDomain: alpha}"), POOL::contains);

        assertThat(places(recursively())).containsExactly("overlays/b/workers.yaml failure-domain");
    }

    @Test
    void anObjectThatOneFolderHasTwiceIsReported() throws IOException {
        write("lab", LAB, role -> true);
        write("lab/more.yaml", Yaml.write(LAB.edit("{big ~.vcpu: 8}").byRole().get("big")));

        assertThat(places(recursively())).containsExactly("lab/more.yaml duplicate-object");
    }

    @Test
    void withoutRecursionTheFilesAreOneSet() throws IOException {
        write("a", LAB, role -> true);
        write("b", LAB.edit("{big ~.vcpu: 8}"), "big"::equals);
        Files.createDirectory(root.resolve("a/old"));

        Report report = VALIDATOR.validate(Repository.of(root.resolve("a"), root.resolve("b")));

        assertThat(places(report)).containsExactly("b/big.yaml duplicate-object");
        assertThat(report.skipped()).isEqualTo(Map.of(root.resolve("a/old").toString(), "subfolder"));
    }

    @Test
    void anEncryptedSecretIsNotMissing() throws IOException {
        write("lab", LAB.edit("{tls sops.mac: ENC, tls data: {tls.crt: 'ENC[AES256_GCM]'}}"), role -> true);

        assertThat(recursively().findings()).isEmpty();
        assertThat(VALIDATOR.validate(Repository.of(root.resolve("lab"))).findings())
                .isEmpty();
        assertThat(VALIDATOR
                        .validate(Repository.of(root, root.resolve("lab/tls.yaml"))
                                .recursive())
                        .errors())
                .map(Finding::field)
                .contains("sops");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'kind: Cluster\\nmetadata: {name: a}'                       | not-a-resource
            'apiversion: cluster.x-k8s.io/v1beta1\\nKind: Cluster'      | not-a-resource
            'apiVersion: v1\\nkind: Secret\\nmetadata:\\n\\tname: a'    | malformed
            '{"apiVersion": "v1", "kind": "Secret"'                     | malformed
            'kind: pipeline\\nsteps: []'                                |
            'a: [unclosed'                                              |
            '# nothing yet'                                             |
            '[1, 2]'                                                    |
            'apiVersion: v1\\nkind: Config\\nclusters: []'              |
            """)
    void aBrokenManifestIsNotTakenForAnotherKindOfFile(String text, String rule) throws IOException {
        write("lab", LAB, role -> true);
        Path file = write("other/file.yaml", text.translateEscapes());

        Report report = recursively();

        assertThat(report.findings())
                .map(Finding::rule)
                .isEqualTo(Stream.ofNullable(rule).toList());
        assertThat(report.skipped()).isEqualTo(rule == null ? Map.of(file.toString(), "not a manifest") : Map.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"old", "old/", "sites/old", "sites/old/**", "**/old/*.yaml", "**/sites/old", "b?d.yaml"})
    void excludes(String glob) throws IOException {
        write("lab", LAB, role -> true);
        write("sites/old/bad.yaml", "kind: Cluster");

        Report report = VALIDATOR.validate(Repository.of(root).recursive().exclude(glob));

        assertThat(report.findings()).isEmpty();
        assertThat(report.skipped().values()).containsExactly("excluded");
    }

    @Test
    void kindsThatAreNotOursGiveOneWarning() throws IOException {
        write("lab", LAB, role -> true);
        write(
                "aws.yaml",
                "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSCluster, metadata: {name: a}}");
        write("db.yaml", "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}}");
        write("typo.yaml", "{apiVersion: cluster.k8s.io/v1beta1, kind: Cluster, metadata: {name: a}}");

        Report report = recursively();

        assertThat(places(report)).containsExactly("aws.yaml no-schema", "typo.yaml no-schema");
        assertThat(report.findings().get(0).message()).endsWith("AWSCluster (1), Cluster (1)");
    }

    @Test
    void templatesAreJudgedOnceTheyHaveValues() throws IOException {
        write("script.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {run: 'echo ${HOME}'}}");
        Path template = write("template.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: '${NAME}'}}");

        assertThat(recursively())
                .isEqualTo(Report.of(List.of()).withSkipped(Map.of(template.toString(), "template without values")));
        assertThat(places(VALIDATOR.validate(Repository.of(root).recursive().withVariables(Map.of("NAME", "No_Good")))))
                .containsExactly("template.yaml invalid-value");
    }

    @Test
    void eachClusterReplacesTheOneInItsOwnFolder() throws IOException {
        Lab newer = LAB.edit("{plane spec.version: v1.35.0, workers ~.version: v1.35.0}");
        write("before/a", LAB, role -> true);
        write("before/b", newer, role -> true);
        write("after/a", newer, role -> true);
        write("after/b", newer, role -> true);

        Report report = VALIDATOR.validateUpdate(
                Repository.of(root.resolve("before")).recursive(),
                Repository.of(root.resolve("after")).recursive());

        assertThat(places(report)).containsExactly("after/a/plane.yaml upgrade-skips-minor");
    }

    @Test
    void aKustomizationThatCannotBeReadIsReported() throws IOException {
        write("lab", LAB, role -> true);
        write("overlay/kustomization.yaml", "patches:\n\t- path: size.yaml");

        assertThat(places(recursively())).containsExactly("overlay/kustomization.yaml malformed");
    }

    @Test
    void aRepositoryWithoutManifestsIsReported() throws IOException {
        write("kustomization.yaml", "resources: [../base]");

        assertThat(recursively().errors()).map(Finding::rule).containsExactly("no-documents");
        assertThat(VALIDATOR.validate(Repository.of(root)).findings()).isEmpty();
    }
}
