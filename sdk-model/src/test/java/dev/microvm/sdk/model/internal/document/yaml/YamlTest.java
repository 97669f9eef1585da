package dev.microvm.sdk.model.internal.document.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
    static Stream<Arguments> scalars() {
        return Stream.of(
                arguments("52:54:00:12:34:56", "52:54:00:12:34:56"),
                arguments("12:30:45", "12:30:45"),
                arguments("2024-01-01", "2024-01-01"),
                arguments("y", true),
                arguments("no", false),
                arguments("yEs", "yEs"),
                arguments("0o17", 15L),
                arguments("0755", 493L),
                arguments("089", 89L),
                arguments("-0x1F", -31L),
                arguments("0b101", 5L),
                arguments("1_000", 1000L),
                arguments("._5", "._5"),
                arguments("0b-1", -1L),
                arguments("1e3", 1000L),
                arguments("2.0", 2L),
                arguments("1.30", 1.3),
                arguments("1e999", "1e999"),
                arguments("18446744073709551615", 1.8446744073709552E19),
                arguments("1.2.3", "1.2.3"),
                arguments("~", null),
                arguments("'no'", "no"),
                arguments("!!str 12", "12"),
                arguments("!!int '12'", 12L),
                arguments("!!binary aGk=", "hi"));
    }

    @ParameterizedTest
    @MethodSource("scalars")
    void readsScalarsAsKubectlDoes(String text, Object expected) {
        assertThat(Yaml.readTree("a: " + text)).isEqualTo(Tree.of("a", expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryUnicodeEncodingWithOrWithoutItsMark(String charset) {
        for (String mark : List.of("", "\uFEFF")) {
            byte[] bytes = (mark + "a: é\r\nb: |\r\n  x\r\n  y\r\n").getBytes(Charset.forName(charset));
            assertThat(Yaml.readTree(bytes)).isEqualTo(Tree.of("a", "é", "b", "x\ny\n"));
        }
    }

    @Test
    void namesTheLineThatIsInAnotherEncoding() {
        assertThatThrownBy(() -> Yaml.readTree("a: 1\nb: é\n".getBytes(ISO_8859_1)))
                .hasMessage("line 2: this line is not valid UTF-8; save the file as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "...\na: {b: 1}\n...\n",
                "%YAML 1.1\n---\na: {b: 1}\n---\n---\n# nothing\n---\nnull\n",
                "--- # first\na:\n  b: 1",
                "--- {a: {b: 1}}",
                "a:\t# note\n\t\n  b:\t1\t\n",
                "{\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}",
                "{a: {b: 1},}",
                "  a:\n    b: 1\n"
            })
    void readsTheSameDocumentHoweverItIsFramed(String text) {
        assertThat(Yaml.readTree(text)).isEqualTo(Tree.of("a", Tree.of("b", 1)));
    }

    @Test
    void keysWrittenOutWinOverMergedOnes() {
        Tree tree = Yaml.readTree("""
                one: &one {a: 1, b: 1, c: 1}
                two: &two {c: 2, d: 2}
                both:
                  a: 0
                  <<: [*one, *two]
                  b: 0
                """);
        assertThat(tree.tree("both")).isEqualTo(Tree.of("a", 0, "b", 0, "c", 1, "d", 2));
    }

    @Test
    void readsOnAfterABrokenDocumentAndKnowsLines() {
        List<ParsedDocument> documents = Yaml.readAll("""
                a: [
                ---
                spec:
                  x.y/z: 1
                  volumes:
                  - id: a
                  - image: b
                    id: c
                    id: d
                """);
        assertThat(documents).extracting(ParsedDocument::index).containsExactly(0, 1);
        assertThat(documents.get(0).value()).isNull();
        Lines lines = documents.get(1).lines();
        assertThat(Stream.of("", "spec.x.y/z", "spec[x.y/z]", "spec.volumes[1].id", "spec.volumes[1].missing"))
                .map(lines::lineOf)
                .containsExactly(3, 4, 4, 9, 7);
        assertThat(documents.get(1).problems())
                .extracting(SyntaxProblem::kind, SyntaxProblem::line, SyntaxProblem::field)
                .containsExactly(tuple(SyntaxProblem.Kind.DUPLICATE_KEY, 9, "spec.volumes[1].id"));
    }

    @Test
    void readsJsonValuesThatFollowEachOther() {
        assertThat(Yaml.readAll("{\"a\": \"\\/\"}\n{\"a\": 2}"))
                .extracting(ParsedDocument::index, ParsedDocument::value)
                .containsExactly(tuple(0, Tree.of("a", "/")), tuple(1, Tree.of("a", 2)));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("a:\n\tb: 1", 2, "tab"),
                arguments("a:\n  b: 1\n\tc: 1", 3, "tab"),
                arguments("saved at 20:53:57, version 8\n\na: 1\nb: 2", 1, "title line"),
                arguments("a: 1\nname: {{.name}}", 2, "Go template"),
                arguments("a: 1\nname: {{ .name }}-x\nb: 1", 2, "Go template"),
                arguments("a: 1\n{{- if .b }}\nb: 1\n{{- end }}", 2, "Go template"),
                arguments("a:\n    b: 1\n  c: 1", 3, "indentation"),
                arguments("a: 1\n  b: 1", 2, "indentation"),
                arguments("a:\n\u00A0\u00A0b: 1", 2, "no-break spaces"),
                arguments("a:\u00A01\nb: 1", 1, "no-break space follows"),
                arguments("// note\n{\n\"a\": 1}", 1, "// comments"),
                arguments("```yaml\na: 1\n```", 1, "code fence"),
                arguments("a: 1\nb: \"hunter2\nc: 1", 2, "never closed"),
                arguments("a: 1\nb: *hunter2", 2, "no anchor"),
                arguments("a: &a [*a]", 1, "no anchor"),
                arguments("a: 1\nb: \"\\hunter2\"", 2, "backslash"),
                arguments("a: 1\nb:hunter2\nc: 1", 2, "space after"),
                arguments("a: 1\nb: \u001B", 2, "U+001B"),
                arguments("a: .inf", 1, "infinity"),
                arguments("{\"a\": 1,\n \"b\": \"x\" hunter2}", 2, "not JSON"),
                arguments("{\"a\": 1,\n \"a\": 2}", 2, "already set on the line above"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void namesTheCauseAndTheLineButNoValue(String text, int line, String cause) {
        assertThatThrownBy(() -> Yaml.readTree(text))
                .hasMessageStartingWith("line " + line + ": ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    static Stream<Arguments> excesses() {
        String laughs = IntStream.range(1, 12)
                .mapToObj(i -> "a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(9) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        String chain = IntStream.range(1, 300)
                .mapToObj(i -> "a" + i + ": &a" + i + " [*a" + (i - 1) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        return Stream.of(
                arguments("values", laughs),
                arguments("levels", chain),
                arguments("levels", "a: " + "[".repeat(100_000)),
                arguments("levels", "[".repeat(100_000)),
                arguments("MiB of text", "a: &a " + "x ".repeat(10_000) + "\nb: [" + "*a,".repeat(1000) + "]"),
                arguments("MiB of text", "#".repeat(Limits.MAX_BYTES + 1)),
                arguments("a key", "? " + "k".repeat(Limits.MAX_KEY + 1) + "\n: 1"),
                arguments("a line", "a: " + "x".repeat(Limits.MAX_LINE)),
                arguments("documents", "{}\n".repeat(Limits.MAX_DOCUMENTS + 1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("excesses")
    void refusesWhatIsPastALimit(String limit, String text) {
        assertThatThrownBy(() -> Yaml.readTree(text.getBytes(UTF_8)))
                .hasMessageContaining("past a limit")
                .hasMessageContaining(limit);
    }

    @Test
    void writesBlockStyleAndQuotesWhatCouldBeMisread() {
        Tree tree = Tree.of(
                "plain",
                List.of("a b", "10.0.0.1", 1, true),
                "n",
                List.of("y", "0o17", "52:54:00:12:34:56", "2024-01-01", ""),
                "script",
                "one\ntwo\n",
                "empty",
                Tree.EMPTY);
        assertThat(Yaml.write(tree)).isEqualTo("""
                plain:
                - a b
                - 10.0.0.1
                - 1
                - true
                "n":
                - "y"
                - "0o17"
                - "52:54:00:12:34:56"
                - "2024-01-01"
                - ""
                script: |
                  one
                  two
                empty: {}
                """);
    }

    @Test
    void halfASurrogatePairHarmsNoOtherCharacter() {
        assertThat(Yaml.readTree(Yaml.write(Tree.of("a", "\uD800b😀")))).containsEntry("a", "\uFFFDb😀");
    }

    @Property(seed = "4", tries = 1500)
    void anyScalarReadsBackEqualUnderAnyKey(@ForAll("strings") String key, @ForAll("leaves") Object value) {
        assertReadsBackEqual(Tree.from(Map.of(key, List.of(value, Map.of(key, value)))));
    }

    // jqwik takes gigabytes to combine the edge cases of nested maps. The property above has those of the scalars.
    @Property(seed = "4", tries = 1500, edgeCases = EdgeCasesMode.NONE)
    void anyTreeReadsBackEqual(@ForAll("trees") Tree tree) {
        assertReadsBackEqual(tree);
    }

    private static void assertReadsBackEqual(Tree tree) {
        assertThat(Yaml.readTree(Yaml.write(tree).getBytes(UTF_8))).isEqualTo(tree);
        assertThat(Yaml.readTree(Json.toPrettyText(tree).getBytes(UTF_8))).isEqualTo(tree);
    }

    private static Arbitrary<String> fragments() {
        return Arbitraries.of(
                        "\n", " ", "\t", "\r", "---", "...", "#", ": ", "- ", "<<", "'", "\"", "\\", "y", "0", "1", ".",
                        "e", "_", ":", "{", "*", "&", "!", "%", "|", "?", "~", "\u0085", "\u2028", "\uFEFF", "\u00A0",
                        "😀", "word")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String> strings() {
        return Arbitraries.oneOf(fragments(), Arbitraries.strings().ofMaxLength(200));
    }

    @Provide
    Arbitrary<Object> leaves() {
        Arbitrary<Double> doubles =
                Arbitraries.longs().map(Double::longBitsToDouble).filter(Double::isFinite);
        return Arbitraries.<Object>oneOf(
                strings(), fragments(), Arbitraries.longs(), doubles, Arbitraries.of(true, false, 2.0, -0.0, 1e20));
    }

    @Provide
    Arbitrary<Tree> trees() {
        Arbitrary<String> keys = strings();
        Arbitrary<Object> values = Arbitraries.recursive(
                () -> leaves().injectNull(0.05),
                inner -> Arbitraries.<Object>oneOf(
                        inner,
                        inner.list().ofMaxSize(3),
                        Arbitraries.maps(keys, inner).ofMaxSize(3)),
                3);
        return Arbitraries.maps(keys, values).ofMaxSize(4).map(Tree::from);
    }
}
