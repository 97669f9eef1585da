package dev.microvm.sdk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateAndRenderTest {
    private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: \"%s\"}, data: {a: \"%s\"}}";

    @TempDir
    Path directory;

    /** Asserts the exit status, and returns the standard output. */
    private static String run(int status, String... arguments) {
        Outcome outcome = Outcome.of(arguments);
        assertThat(outcome.status()).as(outcome.toString()).isEqualTo(status);
        return outcome.out();
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    @Test
    void warningsFailOnlyWhenAskedTo() {
        assertThat(run(0, "validate", "lab.yaml")).contains("[no-cni]", "0 errors, 1 warning.");
        run(1, "validate", "lab.yaml", "--fail-on", "warning");
        assertThat(run(0, "validate", "lab.yaml", "--fail-on", "warning", "--disable", "no-cni", "--json")
                        .strip())
                .isEqualTo("[]");
    }

    @Test
    void judgesRenderedFilesAsAnUpdate() throws IOException {
        String rendered = run(0, "render", "lab.yaml", "--cluster-api", "v1beta2");
        String before = file("before.yaml", rendered);
        String after = file("after.yaml", rendered.replace("version: v1.33.4", "version: v1.35.0"));

        run(0, "validate", after);
        assertThat(run(1, "validate", after, "--previous", before, "--json"))
                .contains("\"rule\": \"upgrade-skips-minor\"");
    }

    @Test
    void importsWhatItRenders() throws IOException {
        String rendered = run(0, "render", "lab.yaml", "--cluster-api", "v1beta2");
        String imported = file("imported.yaml", run(0, "import", file("objects.yaml", rendered)));

        assertThat(run(0, "render", imported, "--cluster-api", "v1beta2")).isEqualTo(rendered);
        run(0, "validate", imported, "--cluster-api", "v1beta2");
        Outcome.of("import", file("map.yaml", MAP.formatted("a", "b"))).assertRefused(1, "exactly one cluster");
    }

    @Test
    void substitutesOnlyInTemplates() throws IOException {
        assertThat(run(0, "render", file("plain.yaml", MAP.formatted("a", "$$ ${HOME}"))))
                .contains("$$ ${HOME}");

        String template = file("template.yaml", MAP.formatted("${NAME}", "${VALUE:=x}"));
        assertThat(run(0, "render", template, "--json", "--env", file("env", "NAME=b")))
                .contains("\"name\": \"b\"", "\"a\": \"x\"");
        assertThat(run(1, "validate", template)).contains("NAME is not set").doesNotContain("VALUE");
    }

    @Test
    void aMistakeGivesAMessageAndItsExitStatus() {
        Outcome.of("validate", "absent.yaml").assertRefused(1, "absent.yaml: no such file");
        Outcome.of("validate", "lab.yaml", "--crds", "lab.yaml").assertRefused(1, "holds no CustomResourceDefinition");
        Outcome.of("validate", "lab.yaml", "--release", "v9").assertRefused(2, "\"v9\"");
        Outcome.of("validate", "lab.yaml", "--host-provider", "qemu").assertRefused(2, "\"qemu\"");
    }
}
