package dev.microvm.sdk.model.internal.document.yaml;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entry point for YAML. Every method that reads YAML also reads JSON. */
public final class Yaml {
    private Yaml() {}

    /**
     * Reads every document of a text, leaving out the empty ones. It never throws: a document that cannot be read
     * carries its problems, and the documents after it are still read.
     */
    public static List<ParsedDocument> readAll(String text) {
        List<ParsedDocument> documents = new ArrayList<>();
        Limits limits = new Limits();
        for (Piece piece : Piece.split(text)) {
            documents.addAll(PieceReader.read(piece, documents.size(), limits));
            if (limits.isSpent()) {
                break;
            }
        }
        return List.copyOf(documents);
    }

    /**
     * Reads the only document of a file, in any encoding that {@link Encodings} knows.
     *
     * @throws MalformedYamlException if the bytes hold anything but one object
     */
    public static Tree readTree(byte[] bytes) {
        return readTree(Encodings.decode(bytes));
    }

    /**
     * Reads the only document of a text.
     *
     * @throws MalformedYamlException if the text holds anything but one object
     */
    public static Tree readTree(String text) {
        return only(readAll(text), problem -> true);
    }

    /** Reads a text as kubectl reads its configuration: it may be empty, and the last of a repeated key counts. */
    public static Tree readConfiguration(String text) {
        List<ParsedDocument> documents = readAll(text);
        return documents.isEmpty()
                ? Tree.EMPTY
                : only(documents, problem -> problem.kind() != SyntaxProblem.Kind.DUPLICATE_KEY);
    }

    private static Tree only(List<ParsedDocument> documents, Predicate<SyntaxProblem> counts) {
        if (documents.isEmpty()) {
            throw new MalformedYamlException(1, "there is no document");
        }
        for (ParsedDocument document : documents) {
            document.problems().stream().filter(counts).findFirst().ifPresent(problem -> {
                throw new MalformedYamlException(problem);
            });
        }
        if (documents.size() > 1) {
            throw new MalformedYamlException(documents.get(1).lines().line(), "only one document is expected");
        }
        if (documents.get(0).value() instanceof Tree tree) {
            return tree;
        }
        throw new MalformedYamlException(documents.get(0).lines().line(), "expected an object of 'key: value' lines");
    }

    /** Writes one value so that kubectl, SnakeYAML and {@link #readAll} all read it back unchanged. */
    public static String write(@Nullable Object value) {
        return YamlWriter.write(Tree.freeze(value));
    }

    /** Writes several documents with {@code ---} between them. */
    public static String writeAll(List<? extends Map<String, ?>> documents) {
        return documents.stream().map(Yaml::write).collect(Collectors.joining("---\n"));
    }

    /** Reads a file of one document that lies beside a class in its jar. */
    public static Tree readResource(Class<?> neighbour, String name) {
        try (InputStream in = neighbour.getResourceAsStream(name)) {
            return readTree(requireNonNull(in, () -> "The jar lacks " + name).readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
