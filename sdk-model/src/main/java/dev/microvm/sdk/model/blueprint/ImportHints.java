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
 * The parts of a blueprint that its objects do not show. They are stored in an annotation of the Cluster, so that an
 * import can restore them.
 *
 * @param node the settings that all nodes share, which a pool that is added later also gets
 * @param patches the patches for other versions of Cluster API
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

    /** Reads the hints. A malformed annotation counts as no hints, since the objects still describe the cluster. */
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
