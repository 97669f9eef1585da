package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.manifest.Document;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The objects of some manifests, with each blueprint among them rendered.
 *
 * @param problems why documents could not be read or rendered
 * @param whole whether every document gave its objects
 * @param elsewhere objects that exist, although they are not among the items
 */
public record Input(List<Item> items, List<Problem> problems, boolean whole, Predicate<Key> elsewhere) {
    public static boolean hasBlueprint(Manifests manifests) {
        return manifests.documents().stream()
                .flatMap(document -> document.resource().stream())
                .anyMatch(BlueprintDocument::is);
    }

    /**
     * Returns these objects as one part of a repository, whose other parts have further objects and may be unreadable.
     */
    Input beside(Predicate<Key> others, boolean othersAreWhole) {
        return new Input(items, problems, whole && othersAreWhole, others);
    }

    public static Input of(Manifests manifests, ClusterApiVersion version) {
        return of(manifests.documents(), version);
    }

    public static Input of(List<Document> documents, ClusterApiVersion version) {
        List<Item> items = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        Map<String, Limits> limitsOfFile = new HashMap<>();
        boolean whole = true;
        for (Document document : documents) {
            int before = items.size();
            problems.addAll(SyntaxLayer.errorsOf(document));
            document.resource().map(resource -> Item.of(document, resource)).ifPresent(item -> {
                if (BlueprintDocument.is(item.resource())) {
                    Limits limits = limitsOfFile.computeIfAbsent(document.file(), file -> new Limits());
                    renderWithin(limits, item, version, items, problems);
                } else {
                    items.add(item);
                }
            });
            whole &= items.size() > before;
        }
        return new Input(items, problems, whole, key -> false);
    }

    public static Input of(ClusterBlueprint blueprint, ClusterApiVersion version) {
        Resource named = nameOf(blueprint);
        List<Item> items = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        render(Item.of(Manifests.of(named).documents().get(0), named), () -> blueprint, version, items, problems);
        return new Input(items, problems, !items.isEmpty(), key -> false);
    }

    private static Resource nameOf(ClusterBlueprint blueprint) {
        return Unstructured.fromTree(Tree.of(
                "kind",
                BlueprintDocument.KIND,
                "metadata",
                Tree.of(
                        "name",
                        blueprint.name(),
                        "namespace",
                        blueprint.namespace().orElse(""))));
    }

    private static List<Problem> problemsOf(Item blueprint, InvalidException failure) {
        List<Problem> problems = new ArrayList<>();
        for (Violation violation : failure.violations()) {
            RuleInfo rule = Run.RULES.stream()
                    .filter(known -> known.id().equals(violation.code()))
                    .findFirst()
                    .orElse(SchemaLayer.BLUEPRINT);
            problems.add(blueprint.problem(rule, violation.field(), true, violation.message()));
        }
        return problems;
    }

    /** Once the blueprints of a file have gone past its limits, its other blueprints are left out. */
    private static void renderWithin(
            Limits limits, Item blueprint, ClusterApiVersion version, List<Item> items, List<Problem> problems) {
        if (limits.isSpent()) {
            return;
        }
        List<Item> rendered = new ArrayList<>();
        render(blueprint, version, rendered, problems);
        if (rendered.stream().allMatch(item -> limits.allows(item.tree()))) {
            items.addAll(rendered);
        } else {
            problems.add(SyntaxLayer.problemOf(blueprint, Limits.rendersTooMuch()));
        }
    }

    private static void render(Item blueprint, ClusterApiVersion version, List<Item> items, List<Problem> problems) {
        List<Problem> variables = SyntaxLayer.variablesIn(blueprint);
        if (!variables.isEmpty()) {
            problems.addAll(variables);
            return;
        }
        render(blueprint, () -> BlueprintFiles.read(Manifests.of(blueprint.resource())), version, items, problems);
    }

    private static void render(
            Item source,
            Supplier<ClusterBlueprint> read,
            ClusterApiVersion version,
            List<Item> items,
            List<Problem> problems) {
        Document document = source.document();
        try {
            ClusterBlueprint blueprint = read.get();
            Resource named = nameOf(blueprint);
            BlueprintOrigins origins = new BlueprintOrigins(blueprint, version);
            for (Resource object : blueprint.render(version).resources()) {
                items.add(new Item(
                        document,
                        object,
                        field -> origins.of(object, field)
                                .map(origin -> new Problem.Place(named, origin, document.lineOf(origin)))
                                .orElseGet(() -> new Problem.Place(
                                        object,
                                        field,
                                        document.lineOf(origins.isExtra(object) ? "extraObjects" : "")))));
            }
        } catch (InvalidException e) {
            problems.addAll(problemsOf(source, e));
        }
    }
}
