package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateAndRenderTest {
    private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: \"%s\"}, data: {a: \"%s\"}}";

    @TempDir
    Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String... arguments) {
        out.getBuffer().setLength(0);
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    @Test
    void warningsFailOnlyWhenAskedTo() {
        assertThat(run("validate", "lab.yaml")).isZero();
        assertThat(out.toString()).contains("[no-cni]", "0 errors, 1 warning.");
        assertThat(run("validate", "lab.yaml", "--fail-on", "warning")).isOne();
        assertThat(run("validate", "lab.yaml", "--fail-on", "warning", "--disable", "no-cni", "--json"))
                .isZero();
        assertThat(out.toString().strip()).isEqualTo("[]");
    }

    @Test
    void judgesRenderedFilesAsAnUpdate() throws IOException {
        assertThat(run("render", "lab.yaml", "--cluster-api", "v1beta2")).isZero();
        String before = file("before.yaml", out.toString());
        String after = file("after.yaml", out.toString().replace("version: v1.33.4", "version: v1.35.0"));

        assertThat(run("validate", after)).isZero();
        assertThat(run("validate", after, "--previous", before, "--json")).isOne();
        assertThat(out.toString()).contains("\"rule\": \"upgrade-skips-minor\"");
    }

    @Test
    void substitutesOnlyInTemplates() throws IOException {
        assertThat(run("render", file("plain.yaml", MAP.formatted("a", "$$ ${HOME}"))))
                .isZero();
        assertThat(out.toString()).contains("$$ ${HOME}");

        String template = file("template.yaml", MAP.formatted("${NAME}", "${VALUE:=x}"));
        assertThat(run("render", template, "--json", "--env", file("env", "NAME=b")))
                .isZero();
        assertThat(out.toString()).contains("\"name\": \"b\"", "\"a\": \"x\"");
        assertThat(run("validate", template)).isOne();
        assertThat(out.toString()).contains("NAME is not set").doesNotContain("VALUE");
    }

    @Test
    void aMistakeGivesAMessageAndItsExitStatus() {
        assertThat(run("validate", "absent.yaml")).isOne();
        assertThat(run("validate", "lab.yaml", "--crds", "lab.yaml")).isOne();
        assertThat(run("validate", "lab.yaml", "--release", "v9")).isEqualTo(2);
        assertThat(run("validate", "lab.yaml", "--host-provider", "qemu")).isEqualTo(2);
        assertThat(err.toString())
                .contains("absent.yaml: no such file", "holds no CustomResourceDefinition", "\"v9\"", "\"qemu\"")
                .doesNotContain("Exception");
    }
}
