package dev.microvm.sdk.model.internal.document.yaml;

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

/** Reads files and folders, with a uniform message for any that cannot be opened. */
public final class TextFiles {
    private static final List<String> EXTENSIONS = List.of(".yaml", ".yml", ".json");

    private TextFiles() {}

    /**
     * Returns a file's text.
     *
     * @throws MalformedYamlException if it is too large, or in no Unicode encoding
     */
    public static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Encodings.read(in);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** Returns what a folder holds, in order of name. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw unreadable(folder.toString(), e);
        }
    }

    public static boolean hasManifestExtension(Path file) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        return EXTENSIONS.stream().anyMatch(name::endsWith);
    }

    public static UncheckedIOException unreadable(String name, IOException e) {
        String why = e instanceof NoSuchFileException
                ? "no such file"
                : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        return new UncheckedIOException("Cannot read " + name + ": " + why, e);
    }
}
