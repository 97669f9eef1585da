package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.document.yaml.TextFiles;
import dev.microvm.sdk.model.manifest.Document;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The documents of a repository, in the sets that are validated together.
 *
 * <p>A recursive run reads each file once for what its objects name, and again when its set is due. So memory holds the
 * names of all objects, but the objects of only one set.
 */
public final class FileSets {
    /**
     * One set and the set that it replaces.
     *
     * @param reported the documents whose findings count. The others are there only because these refer to them.
     */
    public record Pair(Input previous, Input current, Predicate<@Nullable Document> reported) {}

    private final FileChoice choice;
    private final Map<String, String> skipped = new TreeMap<>();
    private final List<FileFinder.Found> files = new ArrayList<>();
    private final Set<Key> encrypted = new HashSet<>();
    private final Map<Integer, List<Document>> open = new HashMap<>();
    private final ClusterSets clusters = new ClusterSets();
    private boolean rendersAll;
    private boolean hasBlueprint;

    private FileSets(FileChoice choice) {
        this.choice = choice;
        this.rendersAll = !choice.recursive() && choice.variables() != null;
    }

    public static FileSets read(FileChoice choice, Schemas schemas) {
        FileSets sets = new FileSets(choice);
        FileFinder.find(choice, sets::skip).forEach(file -> sets.add(file, schemas));
        return sets;
    }

    /** Returns the reason for each path that was left out. */
    public Map<String, String> skipped() {
        return skipped;
    }

    public boolean hasBlueprint() {
        return hasBlueprint;
    }

    /** Returns the names of the files that are validated, in order. */
    public List<String> names() {
        return files.stream().map(file -> file.path().toString()).toList();
    }

    /** Hands over each set in turn, with its counterpart among the previous files. */
    public void forEach(FileSets previous, ClusterApiVersion version, Consumer<Pair> action) {
        if (!choice.recursive() || clusters.isEmpty()) {
            // An overlay's folder has nothing to validate, but a whole repository with no
            // manifest means that the path is wrong.
            boolean isOverlay =
                    !choice.recursive() && files.isEmpty() && skipped.containsValue(Skip.KUSTOMIZATION.reason());
            if (!isOverlay) {
                action.accept(new Pair(previous.all(version), all(version), document -> true));
            }
            return;
        }
        Map<ClusterSets.Id, ClusterSets.Group> earlier = new HashMap<>();
        previous.clusters.groups().forEach(group -> earlier.put(group.id(), group));
        for (ClusterSets.Group group : clusters.groups()) {
            ClusterSets.Group old = earlier.get(group.id());
            Input input = load(group, version);
            Set<Document> context = group.context().stream().map(this::document).collect(Collectors.toSet());
            action.accept(new Pair(
                    old == null ? Input.of(List.of(), version) : previous.load(old, version),
                    input,
                    document -> !context.contains(document)));
        }
    }

    private void skip(Path path, Skip why) {
        skipped.put(path.toString(), why.reason());
    }

    private void add(FileFinder.Found file, Schemas schemas) {
        Manifests content = read(file);
        Optional<Skip> why = file.isNamed() ? Optional.empty() : whySkipped(file, content);
        if (why.isPresent()) {
            skip(file.path(), why.get());
            if (why.get() == Skip.SOPS) {
                subjectsOf(content, schemas).forEach(subject -> encrypted.add(subject.key()));
            }
            return;
        }
        hasBlueprint |= Input.hasBlueprint(content);
        if (choice.recursive()) {
            clusters.addFile(files.size(), file, content.documents(), subjectsOf(content, schemas));
        } else if (!rendersAll && content.hasVariables()) {
            rendersAll = true;
            open.clear();
            hasBlueprint |= Input.hasBlueprint(read(file));
        } else {
            open.put(files.size(), content.documents());
        }
        files.add(file);
    }

    private Optional<Skip> whySkipped(FileFinder.Found file, Manifests content) {
        boolean lacksValues = choice.recursive()
                && choice.variables() == null
                && FileKinds.has(content, SyntaxProblem.Kind.UNSET_VARIABLE);
        return lacksValues ? Optional.of(Skip.TEMPLATE) : FileKinds.skip(file.path(), content);
    }

    /**
     * Reads a file, and renders it if it is a template. Plain manifests are left alone, since their scripts may have a
     * {@code ${NAME}} or a {@code $$} of their own.
     */
    private Manifests read(FileFinder.Found file) {
        Template text = file.read();
        if (rendersAll) {
            return choice.render(text);
        }
        Manifests plain = text.unrendered();
        return choice.recursive() && plain.hasVariables() ? choice.render(text) : plain;
    }

    private static List<Subject> subjectsOf(Manifests content, Schemas schemas) {
        return Input.of(content, schemas.clusterApiVersions().get(0)).items().stream()
                .map(item -> new Subject(item, schemas, key -> Optional.empty()))
                .toList();
    }

    private List<Document> documentsOf(int file) {
        return open.computeIfAbsent(file, unused -> read(files.get(file)).documents());
    }

    private Document document(ClusterSets.Place place) {
        List<Document> documents = documentsOf(place.file());
        if (place.document() >= documents.size()) {
            throw TextFiles.unreadable(
                    files.get(place.file()).path().toString(),
                    new IOException("it changed while it was being checked"));
        }
        return documents.get(place.document());
    }

    private Input all(ClusterApiVersion version) {
        List<Document> documents = IntStream.range(0, files.size())
                .boxed()
                .flatMap(file -> documentsOf(file).stream())
                .toList();
        return Input.of(documents, version).beside(encrypted::contains, true);
    }

    private Input load(ClusterSets.Group group, ClusterApiVersion version) {
        open.keySet()
                .retainAll(group.places().stream().map(ClusterSets.Place::file).collect(Collectors.toSet()));
        return Input.of(group.places().stream().map(this::document).toList(), version)
                .beside(key -> encrypted.contains(key) || group.elsewhere().contains(key), group.whole());
    }
}
