package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.kubernetes.meta.SecretFields;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.internal.validation.Problem;
import dev.microvm.sdk.model.manifest.Document;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns problems into findings, without those of rules that are switched off. */
final class Findings {
    private static final Pattern RULE_SEPARATOR = Pattern.compile("[,\\s]+");

    private Findings() {}

    /**
     * Returns a filter that drops the problems of disabled and ignored rules. Use one per set of objects, because it
     * keeps references to them.
     */
    static Predicate<Problem> wanted(Set<String> disabled) {
        IdentityHashMap<Resource, Set<String>> ignored = new IdentityHashMap<>();
        return problem -> {
            String id = problem.rule().id();
            Resource resource = problem.resource();
            return !disabled.contains(id)
                    && (resource == null
                            || !ignored.computeIfAbsent(resource, Findings::ignoredRules)
                                    .contains(id));
        };
    }

    /** Returns the findings in the order of the documents, and then of their lines. */
    static List<Finding> inOrder(List<Problem> problems, List<Document> documents) {
        ToIntFunction<@Nullable Document> position = positionIn(documents);
        return problems.stream()
                .sorted(Comparator.comparingInt((Problem problem) -> position.applyAsInt(problem.document()))
                        .thenComparing(problem -> problem.place().line()))
                .map(Findings::of)
                .distinct()
                .toList();
    }

    /** Returns the findings in the order of the files, and then of their lines. */
    static List<Finding> inOrderOfFiles(List<Finding> findings, List<String> files) {
        ToIntFunction<@Nullable String> position = positionIn(files);
        return findings.stream()
                .sorted(Comparator.comparingInt((Finding finding) -> position.applyAsInt(finding.file()))
                        .thenComparing(Finding::document)
                        .thenComparing(Finding::line))
                .toList();
    }

    private static <T> ToIntFunction<@Nullable T> positionIn(List<T> items) {
        Map<T, Integer> positions = new HashMap<>();
        items.forEach(item -> positions.putIfAbsent(item, positions.size()));
        return item -> positions.getOrDefault(item, positions.size());
    }

    private static Set<String> ignoredRules(Resource resource) {
        return RULE_SEPARATOR
                .splitAsStream(resource.annotations().getOrDefault(Validator.IGNORE_ANNOTATION, ""))
                .distinct()
                .limit(Limits.MAX_PROBLEMS)
                .collect(Collectors.toSet());
    }

    static Finding of(Problem problem) {
        Finding.Builder finding = Finding.builder()
                .line(problem.place().line())
                .field(problem.place().field())
                .severity(problem.certain() ? Severity.ERROR : Severity.WARNING)
                .layer(Layer.of(problem.rule().layer()))
                .rule(problem.rule().id())
                .message(problem.message());
        Document document = problem.document();
        if (document != null) {
            finding.file(document.file()).document(document.index());
        }
        Resource resource = problem.place().object();
        if (resource != null) {
            finding.kind(Summaries.shorten(resource.kind()))
                    .namespace(Summaries.shorten(resource.namespace()))
                    .name(Summaries.shorten(resource.name()));
        }
        if (problem.quotesSecret()) {
            finding.field("").message(SecretFields.MESSAGE);
        }
        return finding.build();
    }
}
