package dev.microvm.sdk.model.validation;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.validation.FileChoice;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A selection of files and folders for a {@link Validator} to check. Not every file in it has to be a manifest.
 *
 * <pre>{@code
 * Repository repository = Repository.of(Path.of("deploy")).recursive().exclude("vendor");
 * Report report = Validator.create().validate(repository);
 * report.throwIfErrors();
 * }</pre>
 *
 * <p>In a folder, the validator skips files that hold no complete object, such as kustomize patches, Helm templates and
 * SOPS files; {@link Report#skipped()} lists them. A file that is named explicitly is always checked. Each method
 * returns a new value, and files are not read until they are validated.
 */
public final class Repository {
    private final FileChoice choice;

    private Repository(FileChoice choice) {
        this.choice = choice;
    }

    /** Returns these files, and the {@code .yaml}, {@code .yml} and {@code .json} files of these folders, as one set. */
    public static Repository of(Path... filesOrFolders) {
        return new Repository(new FileChoice(
                Stream.of(filesOrFolders)
                        .map(path -> new FileChoice.Root(requireNonNull(path, "path"), null))
                        .toList(),
                false,
                List.of(),
                null));
    }

    /** Adds a file or a folder. */
    public Repository and(Path fileOrFolder) {
        return and(new FileChoice.Root(requireNonNull(fileOrFolder, "fileOrFolder"), null));
    }

    /**
     * Adds a stream as if it were a file of this name. It reads the stream to its end now, and leaves it open.
     *
     * @throws UncheckedIOException if the stream fails
     */
    public Repository and(InputStream in, String name) {
        return and(new FileChoice.Root(Path.of(name), Template.read(in, name)));
    }

    private Repository and(FileChoice.Root root) {
        return new Repository(
                new FileChoice(plus(choice.roots(), root), choice.recursive(), choice.excludes(), choice.variables()));
    }

    /**
     * Includes subfolders, and validates each cluster separately, whichever files hold its objects. Clusters with the
     * same name in different folders are not compared.
     */
    public Repository recursive() {
        return new Repository(new FileChoice(choice.roots(), true, choice.excludes(), choice.variables()));
    }

    /**
     * Excludes each file or folder whose name, full path, or path relative to the given folder matches a glob.
     *
     * @throws IllegalArgumentException if the glob is malformed
     * @see java.nio.file.FileSystem#getPathMatcher
     */
    public Repository exclude(String glob) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.replaceFirst("/$", ""));
        return new Repository(new FileChoice(
                choice.roots(), choice.recursive(), plus(choice.excludes(), matcher), choice.variables()));
    }

    /** Sets the variables of {@link Template}s. Without values, a recursive run skips the templates that need them. */
    public Repository withVariables(Map<String, String> variables) {
        Map<String, String> values = Map.copyOf(variables);
        return rendering(template -> template.render(values));
    }

    /** Takes the values from a file of {@code NAME=value} lines. A malformed line in it becomes a finding. */
    public Repository withVariables(Path envFile) {
        requireNonNull(envFile, "envFile");
        return rendering(template -> template.render(envFile));
    }

    private Repository rendering(Function<Template, Manifests> render) {
        return new Repository(new FileChoice(choice.roots(), choice.recursive(), choice.excludes(), render));
    }

    FileChoice choice() {
        return choice;
    }

    private static <T> List<T> plus(List<T> items, T last) {
        return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
}
