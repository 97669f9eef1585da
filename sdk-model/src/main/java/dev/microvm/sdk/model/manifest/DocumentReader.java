package dev.microvm.sdk.model.manifest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.template.Expansion;
import dev.microvm.sdk.model.internal.document.template.Placeholders;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.Lines;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.internal.kubernetes.meta.SecretFields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the text of one file into documents, unwrapping lists. */
final class DocumentReader {
    private final String file;
    private final IntUnaryOperator fileLines;
    private final Set<String> escaped;
    private final List<Document> documents = new ArrayList<>();

    private DocumentReader(String file, String text, IntUnaryOperator fileLines) {
        this.file = file;
        this.fileLines = fileLines;
        this.escaped = text.contains("$${") ? Placeholders.escapedIn(text) : Set.of();
    }

    static List<Document> read(Source source) {
        if (source.problem() != null) {
            return unreadable(source.name(), List.of(source.problem()));
        }
        return new DocumentReader(source.name(), source.text(), IntUnaryOperator.identity())
                .readAll(source.text(), List.of());
    }

    static List<Document> read(Source source, Map<String, String> variables) {
        if (source.problem() != null) {
            return read(source);
        }
        try {
            Expansion.Result expansion = Expansion.of(source.text(), variables);
            return new DocumentReader(source.name(), source.text(), expansion.templateLines())
                    .readAll(expansion.text(), expansion.problems());
        } catch (MalformedYamlException e) {
            return unreadable(source.name(), List.of(e.problem()));
        }
    }

    /** Returns one document that stands for a whole file. */
    static List<Document> unreadable(String file, List<SyntaxProblem> problems) {
        DocumentReader reader = new DocumentReader(file, "", IntUnaryOperator.identity());
        reader.add(null, Lines.at(problems.get(0).line()), problems);
        return reader.documents;
    }

    private List<Document> readAll(String text, List<SyntaxProblem> variableProblems) {
        Deque<SyntaxProblem> pending = new ArrayDeque<>(variableProblems);
        for (ParsedDocument parsed : Yaml.readAll(text)) {
            Map<String, SyntaxProblem> own = new LinkedHashMap<>();
            while (!pending.isEmpty() && pending.getFirst().line() <= parsed.lastLine()) {
                own.putIfAbsent(pending.getFirst().message(), pending.removeFirst());
            }
            if (!own.isEmpty()) {
                add(null, parsed.lines(), List.copyOf(own.values()));
            } else if (parsed.value() == null) {
                add(null, parsed.lines(), parsed.problems());
            } else {
                unwrap(parsed.value(), parsed.lines(), parsed.problems());
            }
        }
        if (!pending.isEmpty()) {
            add(null, Lines.at(pending.getFirst().line()), List.copyOf(pending));
        }
        return documents;
    }

    private void unwrap(@Nullable Object value, Lines lines, List<SyntaxProblem> duplicates) {
        if (value instanceof Tree tree && tree.string("kind").endsWith("List") && hasItems(tree)) {
            unwrapItems(typedItems(tree), lines.field("items"), "items", duplicates);
        } else if (value instanceof List<?> items && items.stream().allMatch(Tree.class::isInstance)) {
            unwrapItems(items, lines, "", duplicates);
        } else {
            SyntaxProblem problem = resourceProblem(value, lines);
            if (problem == null && value instanceof Tree tree) {
                add(
                        Kinds.read(tree),
                        lines,
                        duplicates.stream()
                                .map(each -> redactSecret(tree, each))
                                .toList());
            } else {
                add(null, lines, List.of(requireNonNull(problem)));
            }
        }
    }

    private void unwrapItems(List<?> items, Lines lines, String path, List<SyntaxProblem> duplicates) {
        if (items.size() > Limits.MAX_DOCUMENTS - documents.size()) {
            add(null, lines, List.of(Limits.tooManyDocuments(lines.line()).problem()));
            return;
        }
        List<SyntaxProblem> outside = duplicates.stream()
                .filter(p -> !p.field().startsWith(path + "["))
                .toList();
        if (!outside.isEmpty()) {
            add(null, lines, outside);
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            String prefix = path + "[" + i + "].";
            List<SyntaxProblem> inside = duplicates.stream()
                    .filter(p -> p.field().startsWith(prefix))
                    .map(p -> new SyntaxProblem(p.kind(), p.line(), p.field().substring(prefix.length()), p.message()))
                    .toList();
            unwrap(items.get(i), lines.item(i), inside);
        }
    }

    private static SyntaxProblem redactSecret(Tree object, SyntaxProblem problem) {
        return SecretFields.quotesValue(object, problem.field())
                ? new SyntaxProblem(problem.kind(), problem.line(), SecretFields.MESSAGE)
                : problem;
    }

    private static boolean hasItems(Tree list) {
        return list.containsKey("items") && (list.get("items") == null || list.get("items") instanceof List);
    }

    /** The API server leaves the type out of the items of a list of built-in objects. */
    private static List<?> typedItems(Tree list) {
        String kind = list.string("kind").replaceFirst("List$", "");
        return list.list("items").stream()
                .map(item -> item instanceof Tree tree && !kind.isEmpty()
                        ? Tree.of("apiVersion", list.get("apiVersion"), "kind", kind).toBuilder()
                                .putAll(tree)
                                .build()
                        : item)
                .toList();
    }

    private static @Nullable SyntaxProblem resourceProblem(@Nullable Object value, Lines lines) {
        if (!(value instanceof Tree tree)) {
            return new SyntaxProblem(
                    SyntaxProblem.Kind.NOT_A_RESOURCE,
                    lines.line(),
                    "expected an object with an apiVersion and a kind; if this is a title line, start it with '#'");
        }
        if (tree.containsKey("metadata") && tree.get("metadata") == null && tree.containsKey("name")) {
            return new SyntaxProblem(
                    SyntaxProblem.Kind.MALFORMED,
                    lines.lineOf("metadata") + 1,
                    "the indentation has been lost: 'metadata' is empty, and 'name' stands beside it");
        }
        for (String field : List.of("apiVersion", "kind")) {
            if (tree.string(field).isEmpty()) {
                return new SyntaxProblem(
                        SyntaxProblem.Kind.NOT_A_RESOURCE,
                        lines.lineOf(field),
                        field,
                        "every object needs '" + field + "', spelt so, as text and without indentation");
            }
        }
        return Limits.checkObject(lines).orElse(null);
    }

    private void add(@Nullable Resource resource, Lines lines, List<SyntaxProblem> problems) {
        IntUnaryOperator inFile = fileLines;
        List<SyntaxError> errors = problems.stream()
                .map(problem -> new SyntaxError(problem, inFile.applyAsInt(problem.line())))
                .toList();
        documents.add(new Document(
                file, documents.size(), resource, field -> inFile.applyAsInt(lines.lineOf(field)), errors, escaped));
    }
}
