package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.patch.JsonPatch;
import dev.microvm.sdk.testing.internal.apiserver.patch.StrategicMergePatch;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;

/** The verb {@code patch}, in its four forms. */
public final class Patches {
    public static final String JSON = "application/json-patch+json";
    public static final String MERGE = "application/merge-patch+json";
    public static final String APPLY = "application/apply-patch+yaml";
    public static final String STRATEGIC = "application/strategic-merge-patch+json";

    private Patches() {}

    /** Returns the media types of the patches that a kind takes. */
    public static List<String> typesFor(Kind kind) {
        return kind.has(Kind.Trait.CUSTOM) ? List.of(JSON, MERGE, APPLY) : List.of(JSON, MERGE, APPLY, STRATEGIC);
    }

    public static Written patch(Backend backend, Call call, String type, Body patch) {
        return Updates.edit(backend, call, live -> patched(call, call.kind().schema(), live, type, patch));
    }

    /** Returns what a patch of any form but apply makes of an object. */
    static Tree patched(Call call, KindSchema schema, Tree object, String type, Body patch) {
        Tree result = switch (type) {
            case JSON -> JsonPatch.apply(object, patch.value());
            case MERGE -> MergePatch.apply(object, (Tree) withoutNullsInLists(patch.object(), false));
            default -> StrategicMergePatch.apply(schema.root(), object, patch.object());
        };
        return Decoding.atTarget(call.target(), Decoding.ofPatched(call, schema, object, result, patch));
    }

    /** The server's merge patch drops null fields inside lists too, where the standard would keep them. */
    private static Object withoutNullsInLists(Object value, boolean inList) {
        if (value instanceof TreeList list) {
            return list.stream()
                    .map(item -> item == null ? null : withoutNullsInLists(item, true))
                    .toList();
        }
        if (!(value instanceof Tree object)) {
            return value;
        }
        Tree.Builder kept = Tree.builder();
        object.forEach((key, part) -> {
            if (part != null || !inList) {
                kept.put(key, part == null ? null : withoutNullsInLists(part, inList));
            }
        });
        return kept.build();
    }

    /** Server-side apply, which makes the object if there is none. */
    public static Written apply(Backend backend, Call call, Body patch, boolean force) {
        Kind kind = call.kind();
        Tree config = patch.object();
        if (!patch.repeats().isEmpty() && call.fieldValidation().equals("Strict")) {
            throw Failure.badRequest(
                    "error strict decoding YAML: error converting YAML to JSON: " + patch.describeRepeats());
        }
        return Updates.attempt(backend, call, call.target().subresource().isEmpty(), live -> {
            checkConfig(kind.names().apiVersion(), kind.names().kind(), config);
            Tree merged = call.fieldManager(true, backend.now()).apply(live, kind.blank(), config, force);
            // Unknown fields that the merge let pass are dropped without a word.
            Decoded decoded = kind.decodeApplied(merged);
            Tree object = Decoding.accept(
                    call,
                    new Decoded(decoded.object(), List.of(), decoded.malformed()),
                    patch,
                    why -> Failure.unclassified("failed to convert new object to proper version: " + why));
            String uid = object.string("metadata", "uid");
            if (!uid.isEmpty() && live.at("metadata", "uid") == null) {
                throw Failure.conflict(
                        call.target().resource(),
                        call.target().name(),
                        "uid mismatch: the provided object specified uid " + uid
                                + ", and no existing object was found");
            }

            return Decoding.atTarget(call.target(), object);
        });
    }

    private static void checkConfig(String apiVersion, String kind, Tree config) {
        String given = config.string("apiVersion");
        if (!given.equals(apiVersion) || !config.string("kind").equals(kind)) {
            throw Failure.badRequest("invalid object type: " + (given.contains("/") ? given : "/" + given) + ", Kind="
                    + config.string("kind"));
        }
        if (config.at("metadata", "managedFields") != null) {
            throw Failure.badRequest("metadata.managedFields must be nil");
        }
    }
}
