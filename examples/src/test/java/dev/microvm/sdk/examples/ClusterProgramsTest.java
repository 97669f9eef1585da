package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterProgramsTest {
    @TempDir
    Path directory;

    private String write(Manifests manifests) throws IOException {
        return Files.writeString(
                        directory.resolve("cluster.yaml"), manifests.toYaml().replace("type: tap", "type: macvtap"))
                .toString();
    }

    @Test
    void quickstartSpreadsTheControlPlaneAndLeavesNothing() {
        Outcome run = Outcome.of("quickstart");

        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("0 findings", "in-memory fakes", "left on the hosts: 0");
        assertThat(run.linesWith("Machine/lab-general-")).hasSize(5).allMatch(line -> line.contains("Running"));
        assertThat(run.linesWith("Machine/lab-control-plane-"))
                .allMatch(line -> line.contains("Running"))
                .extracting(line -> line.replaceFirst(".*host-(.)\\.example.*", "$1"))
                .containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void createTakesABlueprintFile() {
        Outcome run = Outcome.of("create", "lab.yaml");

        assertThat(run.status()).isZero();
        assertThat(run.linesWith("Machine/")).hasSize(5).allMatch(line -> line.contains("Running"));
    }

    @Test
    void createServesTheVersionOfItsFilesAndSaysWhyHostsRefuseThem() throws IOException {
        String macvtap = write(Lab.blueprint().render(ClusterApiVersion.V1BETA2));

        Outcome refused = Outcome.of("create", macvtap);

        assertThat(refused.status()).isOne();
        assertThat(refused.err())
                .contains("creating microvm on host-a.example:9090", "SpecRefused")
                .doesNotContain("\tat ");
        assertThat(Outcome.of("create", macvtap, "--host-provider", "cloudhypervisor")
                        .status())
                .isZero();
    }

    @Test
    void createTellsBadUsageFromBadInput() {
        assertThat(Outcome.of("create", "lab.yaml", "--simulate").status()).isEqualTo(2);
        assertThat(Outcome.of("create", "lab.yaml", "--host-provider", "qemu").status())
                .isEqualTo(2);

        Outcome missing = Outcome.of(
                "create",
                "lab.yaml",
                "--kubeconfig",
                directory.resolve("absent").toString());
        assertThat(missing.status()).isOne();
        assertThat(missing.err()).contains("absent").doesNotContain("\tat ");
    }

    @Test
    void diagnoseFindsEachFaultThatItStages() {
        Outcome run = Outcome.of("diagnose");

        assertThat(run.status()).as(run.out()).isZero();
        assertThat(run.linesWith("== ")).hasSize(8);
    }
}
