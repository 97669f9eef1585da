package dev.microvm.sdk.model.manifest;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of one file.
 *
 * @param problem why the bytes were not text, in which case the text is empty
 */
record Source(String name, String text, @Nullable SyntaxProblem problem) {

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
            throw TextFiles.unreadable(name, e);
        }
    }

    static Source readFile(Path file) {
        try {
            return new Source(file.toString(), TextFiles.read(file), null);
        } catch (MalformedYamlException e) {
            return new Source(file.toString(), "", e.problem());
        }
    }

    static List<Source> readAll(Path path) {
        return Files.isDirectory(path)
                ? TextFiles.list(path).stream()
                        .filter(Source::isManifest)
                        .map(Source::readFile)
                        .toList()
                : List.of(readFile(path));
    }

    private static boolean isManifest(Path file) {
        return !file.getFileName().toString().startsWith(".")
                && TextFiles.hasManifestExtension(file)
                && !Files.isDirectory(file);
    }
}
