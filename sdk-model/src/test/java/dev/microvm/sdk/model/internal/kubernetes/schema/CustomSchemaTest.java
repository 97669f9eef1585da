package dev.microvm.sdk.model.internal.kubernetes.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomSchemaTest {
    private static KindSchema withField(String schema) {
        Tree crd = Yaml.readTree("""
                spec:
                  scope: Cluster
                  versions:
                  - name: v1
                    schema: {openAPIV3Schema: {type: object, properties: {other: {type: integer}, x: %s}}}
                """.formatted(schema));
        return CustomSchema.of(crd, "v1").orElseThrow();
    }

    private static Tree object(String value) {
        return Yaml.readTree("{metadata: {name: a}, x: " + value + "}");
    }

    private static List<String> errors(KindSchema schema, Tree object, Tree old) {
        Verdict verdict = schema.validate(schema.decode(object).object(), old);
        assertThat(verdict.skippedRules()).isEmpty();
        return verdict.errors().stream().map(FieldError::toString).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {type: integer}                            | 2.0     | 2.5       | x in body must be of type integer: "number"
            {type: integer, minimum: 1}                | 1       | 0         | should be greater than or equal to 1
            {type: number, maximum: 1, exclusiveMaximum: true} | 0.5 | 1     | should be less than 1
            {type: number, multipleOf: 0.1}            | 0.3     | 0.35      | should be a multiple of 0.1
            {type: string, maxLength: 2}               | åä      | abc       | Too long: may not be more than 2 bytes
            {type: string, pattern: 'b+'}              | abc     | ac        | should match 'b+'
            {type: string, enum: [a, b]}               | a       | c         | supported values: "a", "b"
            {type: string, format: cidr}               | 10.0.0.0/8 | 10.0.0.0 | must be of type cidr
            {type: string, format: duration}           | 3 days  | soon      | must be of type duration
            {type: array, items: {type: string}, minItems: 1} | [a] | []     | should have at least 1 items
            {type: array, items: {type: string}, x-kubernetes-list-type: set} | [a, b] | [a, a] | x[1]: Duplicate value: "a"
            {type: object, required: [a], properties: {a: {type: string}}} | {a: b} | {a: null} | x.a: Required value
            {x-kubernetes-int-or-string: true}         | 5%      | true      | must be of type integer,string
            {type: string, not: {enum: [a]}}           | b       | a         | must not validate the schema (not)
            """)
    void validatesValuesAgainstEachKeyword(String keywords, String good, String bad, String message) {
        KindSchema schema = withField(keywords);

        assertThat(errors(schema, object(good), null)).isEmpty();
        assertThat(errors(schema, object(bad), null)).singleElement().asString().contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: integer                   | self > 1                                  | 2     | 1
            type: number                    | self * 2.0 > 3.0                          | 2     | 1
            type: string, format: duration  | self <= duration('1h')                    | 45m   | 90m
            type: string, format: date-time | self < timestamp('2020-01-01T00:00:00Z')  | '2019-01-01T00:00:00Z' | '2021-01-01T00:00:00Z'
            type: string, format: byte      | size(self) == 2                           | aGk=  | aA==
            x-kubernetes-int-or-string: true | type(self) == string ? self.endsWith('%') : self >= 0 | 5 | half
            type: object, properties: {a-b: {type: integer}} | self.?a__dash__b.orValue(0) == 0 | {} | {a-b: 1}
            type: array, items: {type: integer} | self.all(i, n, i < n)                 | [1, 2] | [1, 1]
            type: array, items: {type: integer} | self.isSorted() && self.sum() < 9     | [1, 2] | [2, 1]
            type: string                    | self.find('[0-9]+') == '12'               | a12   | a1
            type: string                    | url(self).getHostname() == 'a'            | 'https://a:1/b' | 'https://b'
            type: string                    | cidr('10.0.0.0/8').containsIP(self)       | 10.0.0.1 | 11.0.0.1
            type: string                    | quantity(self).isLessThan(quantity('1Gi')) | 1G   | 1025Mi
            type: string                    | !format.dns1123Label().validate(self).hasValue() | a | A
            """)
    void runsRulesWithKubernetesTypes(String type, String rule, String good, String bad) {
        KindSchema schema = withField("{" + type + ", x-kubernetes-validations: [{rule: \"" + rule + "\"}]}");

        assertThat(errors(schema, object(good), null)).isEmpty();
        assertThat(errors(schema, object(bad), null)).singleElement().asString().endsWith("failed rule: " + rule);
    }

    @Test
    void namesTheKeyThatARuleMissed() {
        KindSchema schema = withField(
                "{type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: self.a > 0}]}");

        assertThat(errors(schema, object("{}"), null))
                .containsExactly("x: Invalid value: \"object\": no such key: a evaluating rule: self.a > 0");
    }

    @Test
    void aSetIsUnchangedWhateverItsOrder() {
        KindSchema schema = withField("{type: array, items: {type: string}, x-kubernetes-list-type: set,"
                + " x-kubernetes-validations: [{rule: self == oldSelf}]}");

        assertThat(errors(schema, object("[b, a]"), object("[a, b]"))).isEmpty();
        assertThat(errors(schema, object("[b, c]"), object("[a, b]"))).hasSize(1);
    }

    @Test
    void reportsARuleThatItCannotRun() {
        KindSchema schema = withField("{type: string, x-kubernetes-validations: [{rule: self.isNovel()}]}");

        Verdict verdict = schema.validate(object("a"), null);

        assertThat(verdict.errors()).isEmpty();
        assertThat(verdict.skippedRules()).extracting(Verdict.SkippedRule::rule).containsExactly("self.isNovel()");
    }

    @Test
    void acceptsAStoredInvalidValueUntilItChanges() {
        KindSchema schema = withField("{type: string, maxLength: 1}");

        assertThat(errors(schema, object("long").with("other", 1), object("long")))
                .isEmpty();
        assertThat(errors(schema, object("longer"), object("long"))).hasSize(1);
    }

    @Test
    void prunesAndDefaults() {
        KindSchema schema =
                withField("{type: object, properties: {size: {type: integer, default: 3}, hint: {type: string}}}");

        Decoded decoded = schema.decode(object("{sise: 1, hint: null}").withAt(1, "metadata", "labels", "k"));

        assertThat(decoded.object().tree("x")).isEqualTo(Tree.of("size", 3));
        assertThat(decoded.unknownFields())
                .containsExactly(new UnknownField(FieldPath.of("x", "sise"), Set.of("size", "hint")));
        assertThat(decoded.malformed()).extracting(FieldError::field).containsExactly("metadata.labels.k");
    }

    @Test
    void copiesNothingThatNeedsNoChange() {
        Tree object = object("{a: [b]}");

        Decoded decoded = withField("{type: object, additionalProperties: {type: array, items: {type: string}}}")
                .decode(object);

        assertThat(decoded.object().get("x")).isSameAs(object.get("x"));
    }
}
