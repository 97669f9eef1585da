package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.blueprintfile.Records;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import java.util.List;

/**
 * What a blueprint's objects do not show, noted on its Cluster for an import.
 *
 * @param node the settings that all nodes share, and so those of a pool that is added later
 * @param patches those for other versions of Cluster API
 */
record ImportHints(NodeSettings node, List<ObjectPatch> patches) {
    static final String ANNOTATION = "microvm.dev/blueprint";
    private static final ImportHints NONE = new ImportHints(NodeSettings.empty(), List.of());

    static ImportHints of(ClusterBlueprint blueprint, ClusterApiVersion version) {
        return new ImportHints(
                blueprint.node(),
                blueprint.patches().stream()
                        .filter(patch -> !patch.isFor(version) && !patch.kind().equals(Kind.SECRET.kind()))
                        .toList());
    }

    CapiObject noteOn(CapiObject cluster) {
        return equals(NONE)
                ? cluster
                : cluster.withAnnotation(
                        ANNOTATION,
                        Json.toText(ContentHash.sorted(Records.write(new BlueprintDocument.Hints(
                                SettingsMapping.toEntry(node),
                                BlueprintMapping.each(patches, BlueprintMapping::toEntry))))));
    }

    /** Takes a note that cannot be read for none, since the objects themselves still say what the cluster is. */
    static ImportHints on(CapiObject cluster) {
        try {
            BlueprintDocument.Hints hints =
                    Records.read(Json.readTree(cluster.annotation(ANNOTATION)), BlueprintDocument.Hints.class);
            return new ImportHints(
                    SettingsMapping.toNode(hints.node()),
                    BlueprintMapping.each(hints.patches(), BlueprintMapping::toPatch));
        } catch (MalformedJsonException | InvalidException e) {
            return NONE;
        }
    }
}
