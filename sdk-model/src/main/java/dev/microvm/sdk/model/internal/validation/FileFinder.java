package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import dev.microvm.sdk.model.internal.document.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.document.yaml.TextFiles;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Template;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks the folders of a repository, and skips files whose name or location shows that they are not manifests. */
final class FileFinder {
    private static final List<String> KUSTOMIZATIONS =
            List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

    /**
     * A file that may be a manifest.
     *
     * @param relative its path below the folder that was named, or an empty one if it was named itself
     */
    record Found(Path path, Path relative, @Nullable Template text) {
        boolean isNamed() {
            return relative.toString().isEmpty();
        }

        Template read() {
            return text == null ? Template.read(path) : text;
        }
    }

    private final FileChoice choice;
    private final BiConsumer<Path, Skip> skipped;
    private final Map<Path, Found> files = new LinkedHashMap<>();
    private final Set<Path> patches = new HashSet<>();
    private final Set<Path> broken = new HashSet<>();

    private FileFinder(FileChoice choice, BiConsumer<Path, Skip> skipped) {
        this.choice = choice;
        this.skipped = skipped;
    }

    /** Returns the files in the order of the roots, and those of a folder in the order of their names. */
    static List<Found> find(FileChoice choice, BiConsumer<Path, Skip> skipped) {
        FileFinder finder = new FileFinder(choice, skipped);
        for (FileChoice.Root root : choice.roots()) {
            if (root.text() == null && Files.isDirectory(root.path())) {
                finder.walk(root.path(), root.path());
            } else {
                // It may be a pipe, which can be read only once.
                Template text = root.text() == null ? Template.read(root.path()) : root.text();
                finder.files.put(absolute(root.path()), new Found(root.path(), Path.of(""), text));
            }
        }
        List<Found> found = new ArrayList<>();
        finder.files.forEach((path, file) -> {
            if (!file.isNamed() && finder.patches.contains(path)) {
                skipped.accept(file.path(), Skip.PATCH);
            } else {
                found.add(file);
            }
        });
        return found;
    }

    static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private void walk(Path root, Path folder) {
        KUSTOMIZATIONS.stream()
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .forEach(file -> notePatches(folder, file));
        boolean inChart = isChartTemplates(absolute(folder));
        for (Path path : TextFiles.list(folder)) {
            boolean isFolder = Files.isDirectory(path);
            if (!isFolder && !broken.contains(path) && !TextFiles.hasManifestExtension(path)) {
                continue;
            }
            Path relative = root.relativize(path);
            String name = path.getFileName().toString();
            if (isExcluded(path, relative)) {
                skipped.accept(path, Skip.EXCLUDED);
            } else if (name.startsWith(".")) {
                skipped.accept(path, Skip.HIDDEN);
            } else if (isFolder && !choice.recursive()) {
                skipped.accept(path, Skip.SUBFOLDER);
            } else if (isFolder && Files.isSymbolicLink(path)) {
                skipped.accept(path, Skip.LINK);
            } else if (isFolder) {
                walk(root, path);
            } else if (broken.contains(path) && !inChart) {
                // Report the broken kustomization. Its patches are unknown, so they would otherwise fail as whole
                // objects with no hint of the cause.
                files.put(absolute(path), new Found(path, Path.of(""), null));
            } else if (inChart || KUSTOMIZATIONS.contains(name)) {
                skipped.accept(path, inChart ? Skip.HELM : Skip.KUSTOMIZATION);
            } else {
                files.putIfAbsent(absolute(path), new Found(path, relative, null));
            }
        }
    }

    /**
     * Tells whether a glob excludes a path. The form with a leading dot lets a glob that starts with two stars and a
     * slash match at the top level.
     */
    private boolean isExcluded(Path path, Path relative) {
        return choice.excludes().stream()
                .anyMatch(glob -> Stream.of(
                                relative, Path.of(".").resolve(relative), path.normalize(), path.getFileName())
                        .anyMatch(glob::matches));
    }

    private static boolean isChartTemplates(Path folder) {
        return Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .anyMatch(each -> each.endsWith("templates") && Files.exists(each.resolveSibling("Chart.yaml")));
    }

    private void notePatches(Path folder, Path kustomization) {
        List<ParsedDocument> documents;
        try {
            documents = Yaml.readAll(TextFiles.read(kustomization));
        } catch (MalformedYamlException e) {
            broken.add(kustomization);
            return;
        }
        for (ParsedDocument document : documents) {
            if (document.value() instanceof Tree fields) {
                Stream.of("patches", "patchesStrategicMerge", "patchesJson6902")
                        .flatMap(key -> fields.list(key).stream())
                        .map(patch -> patch instanceof Tree entry ? entry.string("path") : String.valueOf(patch))
                        .forEach(name -> notePatch(folder, name));
            } else {
                broken.add(kustomization);
            }
        }
    }

    private void notePatch(Path folder, String name) {
        try {
            patches.add(absolute(folder.resolve(name)));
        } catch (InvalidPathException inline) {
            // The entry is the patch itself.
        }
    }
}
