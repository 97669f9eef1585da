package dev.microvm.sdk.model.internal.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.template.Placeholders;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.manifest.Document;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reports what kept the text from being read, and variables that were left in it. */
final class SyntaxLayer {
    private static final RuleInfo EMPTY = new RuleInfo("no-documents", RuleInfo.SYNTAX, "There is something to judge.");
    private static final Map<String, RuleInfo> BY_ID = new LinkedHashMap<>();

    static {
        for (SyntaxProblem.Kind kind : SyntaxProblem.Kind.values()) {
            BY_ID.put(kind.ruleId(), new RuleInfo(kind.ruleId(), RuleInfo.SYNTAX, kind.summary()));
        }
    }

    static final List<RuleInfo> RULES =
            Stream.concat(BY_ID.values().stream(), Stream.of(EMPTY)).toList();

    private SyntaxLayer() {}

    static Problem noDocuments() {
        return new Problem(
                EMPTY,
                null,
                null,
                "",
                new Problem.Place(null, "", 0),
                true,
                "the input has no documents; check the file or the path. Subfolders are read only in a recursive run");
    }

    static List<Problem> errorsOf(Document document) {
        Resource resource = document.resource().orElse(null);
        return document.errors().stream()
                .map(e -> new Problem(
                        rule(e.rule()),
                        document,
                        resource,
                        e.field(),
                        new Problem.Place(resource, e.field(), e.line()),
                        true,
                        e.message()))
                .toList();
    }

    static List<Problem> variablesIn(Item item) {
        return Placeholders.in(item.tree(), item.document().escapedVariables()).entrySet().stream()
                .map(variable -> item.problem(
                        rule(SyntaxProblem.Kind.UNSET_VARIABLE.ruleId()),
                        variable.getKey().toString(),
                        true,
                        "the variable " + variable.getValue()
                                + " was not substituted; render the file as a template, with its values"))
                .toList();
    }

    static Problem problemOf(Item item, SyntaxProblem problem) {
        return item.problem(rule(problem.kind().ruleId()), problem.field(), true, problem.message());
    }

    private static RuleInfo rule(String id) {
        return requireNonNull(BY_ID.get(id));
    }
}
