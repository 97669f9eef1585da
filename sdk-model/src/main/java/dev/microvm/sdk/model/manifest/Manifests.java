package dev.microvm.sdk.model.manifest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.template.Placeholders;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of Kubernetes objects, read from YAML or JSON or made in code.
 *
 * <p>Text is read as kubectl reads it. Kinds that the SDK models become their typed classes, and all others become
 * {@link Unstructured}. A {@code List}, or an array of objects, is replaced by its items.
 *
 * <p>Reading does not stop at a broken document, so that a validator can report every mistake at once. The mistakes
 * stay with the {@link #documents()}, and each method that returns objects throws {@link InvalidException} for them:
 * an unreadable document is never silently left out.
 */
public final class Manifests {
    private final List<Document> documents;

    Manifests(List<Document> documents) {
        this.documents = List.copyOf(documents);
    }

    /** Returns these objects in this order. */
    public static Manifests of(Resource... resources) {
        return of(List.of(resources));
    }

    /** Returns these objects in this order. */
    public static Manifests of(List<? extends Resource> resources) {
        List<Document> documents = new ArrayList<>();
        for (Resource resource : resources) {
            documents.add(
                    new Document("", documents.size(), requireNonNull(resource), field -> 0, List.of(), Set.of()));
        }
        return new Manifests(documents);
    }

    /** Reads YAML or JSON text. Variables are left alone; {@link Template} substitutes them. */
    public static Manifests parse(String text) {
        return read(List.of(Source.of(text)));
    }

    /**
     * Reads a file in UTF-8, UTF-16 or UTF-32. For a directory, it reads the {@code .yaml}, {@code .yml} and {@code
     * .json} files in order of name, but no hidden file and no subdirectory.
     *
     * @throws UncheckedIOException if a file cannot be opened
     */
    public static Manifests read(Path fileOrDirectory) {
        return read(Source.readAll(fileOrDirectory));
    }

    /**
     * Reads a stream to its end, and leaves it open.
     *
     * @param name the name of the stream in error messages
     * @throws UncheckedIOException if the stream fails
     */
    public static Manifests read(InputStream in, String name) {
        requireNonNull(in, () -> "The stream of " + name + " is null, as it is for a resource that was not found");
        return read(List.of(Source.read(in, name)));
    }

    static Manifests read(List<Source> sources) {
        return new Manifests(sources.stream()
                .flatMap(source -> DocumentReader.read(source).stream())
                .toList());
    }

    /** Returns these documents followed by the others. */
    public Manifests and(Manifests others) {
        return new Manifests(
                Stream.concat(documents.stream(), others.documents.stream()).toList());
    }

    /** Returns every document, readable or not, with its place in its file. */
    public List<Document> documents() {
        return documents;
    }

    /**
     * Tells whether these were read from a {@link Template} without rendering it: a {@code ${VARIABLE}} appears in a
     * field such as a name or a count. One in a command or in the content of a file does not count.
     */
    public boolean hasVariables() {
        String unset = SyntaxProblem.Kind.UNSET_VARIABLE.ruleId();
        return documents.stream()
                .anyMatch(document -> document.errors().stream()
                                .anyMatch(error -> error.rule().equals(unset))
                        || document.resource()
                                .filter(resource -> !Placeholders.in(Tree.from(resource.toTree()), Set.of())
                                        .isEmpty())
                                .isPresent());
    }

    /**
     * Returns the objects in order.
     *
     * @throws InvalidException if any document has a syntax error
     */
    public List<Resource> resources() {
        requireReadable(documents);
        return documents.stream()
                .flatMap(document -> document.resource().stream())
                .toList();
    }

    /**
     * Returns the objects of one kind and version, in order.
     *
     * @throws InvalidException if any document has a syntax error
     */
    public <T extends Resource> List<T> all(ResourceType<T> type) {
        return resources().stream().filter(type::matches).map(type::convert).toList();
    }

    /**
     * Returns the first object of this type and name, in whichever namespace.
     *
     * @throws InvalidException if any document has a syntax error
     */
    public <T extends Resource> Optional<T> find(ResourceType<T> type, String name) {
        return all(type).stream()
                .filter(resource -> resource.name().equals(name))
                .findFirst();
    }

    /**
     * Returns the objects as YAML documents, Secrets included. Comments and anchors are not kept.
     *
     * @throws InvalidException if any document has a syntax error
     */
    public String toYaml() {
        return Yaml.writeAll(trees());
    }

    /**
     * Returns the objects as one indented JSON array, Secrets included.
     *
     * @throws InvalidException if any document has a syntax error
     */
    public String toJson() {
        return Json.toPrettyText(trees()) + "\n";
    }

    private List<Tree> trees() {
        return resources().stream()
                .map(resource -> Tree.from(resource.toTree()))
                .toList();
    }

    static void requireReadable(List<Document> documents) {
        List<Violation> violations = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (Document document : documents) {
            for (SyntaxError error : document.errors()) {
                violations.add(Violation.of(error.field(), error.rule(), error.message()));
                lines.add((document.file().isEmpty() ? "line " : document.file() + ":") + error.line() + ": "
                        + error.message());
            }
        }
        if (!violations.isEmpty()) {
            throw new InvalidException(Summaries.of("Cannot read the input", lines), violations);
        }
    }

    /** Two sets are equal if they hold equal objects in the same order, wherever those came from. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Manifests that && contents().equals(that.contents());
    }

    @Override
    public int hashCode() {
        return contents().hashCode();
    }

    private List<?> contents() {
        return documents.stream()
                .map(document -> List.of(
                        document.resource().map(Resource::toTree),
                        document.errors().stream().map(SyntaxError::message).toList()))
                .toList();
    }

    /** Names the objects and shows none of their content. */
    @Override
    public String toString() {
        return documents.stream()
                .map(document -> document.resource()
                        .map(resource -> resource.kind() + " " + resource.name())
                        .orElse("unreadable"))
                .collect(Collectors.joining(", ", "Manifests[", "]"));
    }
}
