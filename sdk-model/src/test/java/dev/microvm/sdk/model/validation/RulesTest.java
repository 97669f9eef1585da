package dev.microvm.sdk.model.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.internal.validation.Run;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the cases in {@code rules/}: for each rule, an edit that trips it and a near miss. */
class RulesTest {
    private static final List<String> LAYERS = List.of("syntax", "schema", "admission", "host", "cluster", "guest");

    record Case(String layer, Tree source) {
        /** Returns the rule, the severity or the field. */
        String expected(int part) {
            return (source.string("expect") + " ").split(" ", -1)[part];
        }

        Report run(String which) {
            Validator.Builder validator = Validator.builder();
            if (source.containsKey("release")) {
                validator.release(ProviderRelease.of(source.string("release")));
            }
            if (source.containsKey("provider")) {
                validator.hostProvider(VmProvider.of(source.string("provider")));
            }
            Lab lab = source.string("version").equals("v1beta2") ? Lab.V1BETA2 : Lab.V1BETA1;
            Manifests current = source.get(which) instanceof String text
                    ? Template.parse(text).render(Map.of())
                    : lab.edit(source.tree(which)).manifests();
            Manifests previous = source.containsKey("before")
                    ? lab.edit(source.tree("before")).manifests()
                    : Manifests.of();
            return validator.build().validateUpdate(previous, current);
        }
    }

    static Stream<Named<Case>> cases() {
        return LAYERS.stream()
                .flatMap(layer ->
                        Yaml.readTree("cases:\n" + Lab.resource("rules/" + layer + ".yaml")).trees("cases").stream()
                                .map(source -> Named.of(source.string("expect"), new Case(layer, source))));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void trips(Case example) {
        Report report = example.run("trip");
        assertThat(report.findings())
                .as("%s: %s", example.source().get("expect"), report)
                .anyMatch(finding -> finding.rule().equals(example.expected(0))
                        && finding.severity().value().equals(example.expected(1))
                        && finding.field().equals(example.expected(2))
                        && finding.layer().value().equals(example.layer())
                        && finding.message().contains(example.source().string("says")));
        assertThat(report.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @MethodSource("cases")
    void letsTheNearMissPass(Case example) {
        assertThat(example.run("miss").findings())
                .as(example.source().string("expect"))
                .filteredOn(finding -> !example.source().strings("besides").contains(finding.rule()))
                .isEmpty();
    }

    @Test
    void everyRuleHasACaseAndAnIdOfItsOwn() {
        assertThat(Run.RULES)
                .map(RuleInfo::id)
                .doesNotHaveDuplicates()
                .hasSameElementsAs(
                        cases().map(named -> named.getPayload().expected(0)).toList());
    }

    /** The severities in the table are those that the cases show. */
    @Test
    void theDocsListEveryRule() throws IOException {
        StringBuilder expected = new StringBuilder("## Rules\n");
        Map<String, Set<String>> severities = cases().map(Named::getPayload)
                .collect(Collectors.groupingBy(
                        example -> example.expected(0),
                        Collectors.mapping(example -> example.expected(1), Collectors.toCollection(TreeSet::new))));
        for (String layer : LAYERS) {
            expected.append("\n### `%s`\n\n| Rule | Severity | Demands |\n| --- | --- | --- |\n".formatted(layer));
            Run.RULES.stream()
                    .filter(rule -> rule.layer().equals(layer))
                    .forEach(rule -> expected.append("| `%s` | %s | %s |\n"
                            .formatted(rule.id(), String.join(" or ", severities.get(rule.id())), rule.summary())));
        }
        Files.writeString(Path.of("target", "rules.md"), expected);

        assertThat(Files.readString(Path.of("..", "docs", "validation.md")))
                .withFailMessage("docs/validation.md must end with the text of sdk-model/target/rules.md")
                .endsWith(expected);
    }
}
