package dev.microvm.sdk.model.manifest;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.model.error.InvalidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    private static final Map<String, String> VALUES =
            Map.of("V", "ab/cd/ab", "E", "", "U", "Éa", "D", "${V}", "W", "😀a😀");

    private static Manifests render(String text) {
        return Template.parse("apiVersion: v1\nkind: ConfigMap\ndata: |-\n  <" + text + ">")
                .render(VALUES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${V} ${ V } ${V }          | ab/cd/ab ab/cd/ab ab/cd/ab
            ${X:=d}${E=d}${X:-d}       | ddd
            ${X:?d}${X:+d}${V:+d}      | ddab/cd/ab
            ${X:="a b"}                | "a b"
            ${X:=-${V}-${NESTED}}      | -ab/cd/ab-
            ${X:=d}[${X}]              | d[]
            ${D}                       | ${V}
            ${#U}                      | 3
            ${V^} ${V^^} ${U,} ${U,,}  | Ab/cd/ab AB/CD/AB éa éa
            ${V:3} ${V:3:2} [${V:99}]  | cd/ab cd []
            ${V: -2}                   | ab/cd/ab
            ${V#*/} ${V##*/}           | cd/ab ab
            ${V%/*} ${V%%/*}           | ab/cd ab
            ${V#[a-c]?} ${V#x}         | /cd/ab ab/cd/ab
            ${V/ab/x} ${V//ab/x}       | x/cd/ab x/cd/x
            ${V/#ab/x} ${V/%ab/x}      | x/cd/ab ab/cd/x
            ${V//ab/} ${V/#ab/}        | /cd/ ab/cd/ab
            ${V//\\//$$}               | ab$cd$ab
            ${W///-} ${E///-}          | -😀-a-😀- -
            ${W#?} ${W%?} ${W#😀}      | a😀 😀a a😀
            $${V} $$                   | ${V} $
            $V $(cmd) $ {{ x }} \\n    | $V $(cmd) $ {{ x }} \\n
            """)
    void substitutesAsClusterctlDoes(String text, String expected) {
        assertThat(render(text).resources().get(0).toTree()).containsEntry("data", "<" + expected + ">");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${V-d}    | missing closing brace
            ${a.b}    | missing closing brace
            ${V       | missing closing brace
            ${V:=d    | missing closing brace
            ${}       | unable to parse variable name
            ${ V:=d}  | unable to parse variable name
            ${V/a}    | second slash
            ${X}      | X is not set
            ${X:=}    | X is not set
            """)
    void refusesWhatClusterctlRefuses(String text, String message) {
        assertThatThrownBy(render(text)::resources)
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("line 4: ")
                .hasMessageContaining(message);
    }

    @Test
    void refusesRunawayNestingAndGrowth() {
        assertThatThrownBy(render("${X:=".repeat(5000))::resources).hasMessageContaining("nested");
        Manifests grown = Template.parse("${A}".repeat(20)).render(Map.of("A", "x".repeat(1 << 20)));
        assertThatThrownBy(grown::resources).hasMessageContaining("past a limit");
    }

    @Test
    void theFirstOccurrenceDecidesWhatIsRequired() {
        Template template = Template.parse("${B} ${A:=1} ${A} ${C:=${NESTED}} ${B:=2} $${TEXT}");
        assertThat(template.variables()).containsExactly("A", "B", "C");
        assertThat(template.requiredVariables()).containsExactly("B");
    }

    @Test
    void anUnsetVariableFailsOnlyItsDocumentAndLinesReferToTheTemplate() {
        Manifests manifests = Template.parse("""
                        apiVersion: v1
                        kind: ConfigMap
                        data: ${LINES}
                        metadata: {name: a}
                        ---
                        apiVersion: v1
                        kind: ConfigMap
                        metadata: {name: "${X}", namespace: "${X}"}
                        """).render(Map.of("LINES", "\n  a: b\n  c: d"));

        Document first = manifests.documents().get(0);
        assertThat(first.errors()).isEmpty();
        assertThat(Stream.of("data.c", "metadata")).map(first::lineOf).containsExactly(3, 4);
        assertThat(manifests.documents().get(1).errors())
                .extracting(SyntaxError::line, SyntaxError::rule)
                .containsExactly(tuple(8, "unset-variable"));
    }

    @Test
    void readsEnvFilesAsPeopleWriteThem(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("env"), ("\uFEFF" + """
                # the lab
                export A=1

                B = two words  # why
                C="a # \\"b\\""
                D='\\n'
                E=
                F=x=y#z
                """).replace("\n", "\r\n"), UTF_16LE);
        assertThat(Template.readVariables(file))
                .isEqualTo(Map.of("A", "1", "B", "two words", "C", "a # \"b\"", "D", "\\n", "E", "", "F", "x=y#z"));
    }

    @Test
    void namesTheBadLinesOfAnEnvFileButNoValue(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("env"), "Lab settings\nA=1\nTOKEN=\"hunter2\n");
        assertThatThrownBy(() -> Template.readVariables(file))
                .hasMessageContainingAll("env:1: expected NAME=value", "env:3: the value of TOKEN")
                .hasMessageNotContaining("hunter2");
        assertThat(Template.parse("a: ${A}").render(file).documents().get(0).errors())
                .hasSize(2);
    }
}
