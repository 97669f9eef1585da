package dev.microvm.sdk.model.internal.clusterapi.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each verdict is that of the real webhooks, on this text followed by {@code {{ .random }}}. */
class NamingTemplatesTest {
    private static List<String> problems(String start) {
        return NamingTemplates.problems(start + "{{ .random }}", "machineSet");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{ $.cluster.name }}",
                "a {{- \"b\" -}} ",
                "{{/* x */}}",
                "{{ printf \"%s\" .cluster.name }}",
                "{{ if .cluster }}a{{ end }}",
                "{{ $x := 1 }}",
                "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa_________"
            })
    void accepts(String start) {
        assertThat(problems(start)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -                           ; would not be valid
            {{ .cluster }}              ; would not be valid
            {{ . }}                     ; would not be valid
            {{ .Cluster.Name }}         ; no entry for key "Cluster"
            {{ .cluster.name | upper }} ; function "upper" not defined
            {{}}                        ; missing value for command
            {{ if .cluster }}           ; unexpected EOF
            {{ end }}                   ; unexpected {{end}}
            """)
    void refuses(String start, String why) {
        assertThat(problems(start)).singleElement().asString().contains(why);
    }
}
