package dev.microvm.sdk.model.manifest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The text of one file.
 *
 * @param problem why the bytes were not text, in which case the text is empty
 */
record Source(String name, String text, @Nullable SyntaxProblem problem) {
    private static final List<String> EXTENSIONS = List.of(".yaml", ".yml", ".json");

    static Source of(String text) {
        return text.length() > Limits.MAX_BYTES
                ? new Source("", "", Limits.tooLong(1).problem())
                : new Source("", Encodings.normalize(text), null);
    }

    static Source read(InputStream in, String name) {
        try {
            return new Source(requireNonNull(name, "name"), Encodings.read(in), null);
        } catch (MalformedYamlException e) {
            return new Source(name, "", e.problem());
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    static Source readFile(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    static List<Source> readAll(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(readFile(path));
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(Source::isManifest)
                    .sorted()
                    .map(Source::readFile)
                    .toList();
        } catch (IOException e) {
            throw unreadable(path.toString(), e);
        }
    }

    private static boolean isManifest(Path file) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return !name.startsWith(".") && EXTENSIONS.stream().anyMatch(name::endsWith) && !Files.isDirectory(file);
    }

    private static UncheckedIOException unreadable(String name, IOException e) {
        String why = e instanceof NoSuchFileException
                ? "no such file"
                : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        return new UncheckedIOException("Cannot read " + name + ": " + why, e);
    }
}
