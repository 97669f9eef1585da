package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.blueprintfile.Records;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.manifest.Document;
import dev.microvm.sdk.model.manifest.Manifests;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads and writes blueprints as YAML documents of kind {@code ClusterBlueprint}.
 *
 * <p>Such a document is read like any manifest, so it may share a file with others and may have variables. It is never
 * sent to a server. The jar holds its JSON Schema as {@code dev/microvm/sdk/model/schemas/clusterblueprint.json}.
 */
public final class BlueprintFiles {
    private BlueprintFiles() {}

    /**
     * Reads a file that holds one blueprint and nothing else.
     *
     * @throws InvalidException if it holds anything else, or the blueprint has mistakes
     * @throws UncheckedIOException if the file cannot be opened
     */
    public static ClusterBlueprint read(Path file) {
        return read(Manifests.read(file));
    }

    /**
     * Returns the blueprint in manifests that have no other document, such as a rendered template.
     *
     * @throws InvalidException if they hold anything else, or the blueprint has mistakes
     */
    public static ClusterBlueprint read(Manifests manifests) {
        List<Resource> resources = manifests.resources();
        if (resources.size() != 1 || !BlueprintDocument.is(resources.get(0))) {
            throw new InvalidException(
                    "Expected one " + BlueprintDocument.KIND + ", but found " + manifests, List.of());
        }
        return read(manifests.documents().get(0));
    }

    /**
     * Returns the manifests with each blueprint among them replaced by its objects.
     *
     * @throws InvalidException if a document cannot be read, or a blueprint has mistakes
     */
    public static Manifests render(Manifests manifests, ClusterApiVersion version) {
        if (manifests.resources().stream().noneMatch(BlueprintDocument::is)) {
            return manifests;
        }
        List<Resource> objects = new ArrayList<>();
        for (Document document : manifests.documents()) {
            Resource resource = document.resource().orElseThrow();
            objects.addAll(
                    BlueprintDocument.is(resource)
                            ? read(document).render(version).resources()
                            : List.of(resource));
        }
        return Manifests.of(objects);
    }

    /**
     * Returns the text of a blueprint's file, which never contains a token or a key. If the hosts have credentials, the
     * file names the Secrets that the blueprint renders, and these must exist when the file is applied.
     *
     * @throws InvalidException if an add-on or the extra objects hold a Secret, or a patch changes one, since the
     *     file would then contain secret data
     */
    public static String toYaml(ClusterBlueprint blueprint) {
        return Yaml.write(toTree(blueprint));
    }

    static Tree toTree(ClusterBlueprint blueprint) {
        List<Violation> secrets = new ArrayList<>();
        String message = "this holds a Secret, which is never written to a blueprint file; apply it apart";
        for (int i = 0; i < blueprint.addons().size(); i++) {
            if (!Manifests.parse(blueprint.addons().get(i).yaml())
                    .all(ResourceTypes.SECRET)
                    .isEmpty()) {
                secrets.add(Violation.of("addons[" + i + "]", BlueprintRules.CODE, message));
            }
        }
        for (int i = 0; i < blueprint.patches().size(); i++) {
            if (blueprint.patches().get(i).kind().equals(ResourceTypes.SECRET.kind())) {
                secrets.add(Violation.of("patches[" + i + "]", BlueprintRules.CODE, message));
            }
        }
        if (blueprint
                .extraObjects()
                .filter(yaml -> !Manifests.parse(yaml).all(ResourceTypes.SECRET).isEmpty())
                .isPresent()) {
            secrets.add(Violation.of("extraObjects", BlueprintRules.CODE, message));
        }
        if (!secrets.isEmpty()) {
            throw BlueprintRules.invalid(blueprint, secrets);
        }
        return Records.write(BlueprintMapping.toDocument(blueprint));
    }

    private static ClusterBlueprint read(Document document) {
        try {
            Tree tree = Tree.from(document.resource().orElseThrow().toTree());
            return BlueprintMapping.toBlueprint(Records.read(tree, BlueprintDocument.class));
        } catch (InvalidException e) {
            List<String> lines = e.violations().stream()
                    .map(violation -> (document.lineOf(violation.field()) == 0
                                    ? ""
                                    : "line " + document.lineOf(violation.field()) + ": ")
                            + violation)
                    .toList();
            String heading = "Cannot read the blueprint" + (document.file().isEmpty() ? "" : " in " + document.file());
            throw new InvalidException(Summaries.of(heading, lines), e.violations(), e);
        }
    }
}
