package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.BOOLEAN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.CONDITIONS;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT32;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.OPEN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.kept;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.listOf;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shape and defaults of a CustomResourceDefinition. */
public final class CrdSchema {
    private static final Tree NAMES = always(
            struct(
                    "plural", always(STRING, ""),
                    "singular", STRING,
                    "shortNames", listOf(STRING),
                    "kind", always(STRING, ""),
                    "listKind", STRING,
                    "categories", listOf(STRING)),
            Tree.EMPTY);

    private static final Tree COLUMN = struct(
            "name",
            always(STRING, ""),
            "type",
            always(STRING, ""),
            "format",
            STRING,
            "description",
            STRING,
            "priority",
            INT32,
            "jsonPath",
            always(STRING, ""));

    private static final Tree SCALE = struct(
            "specReplicasPath",
            always(STRING, ""),
            "statusReplicasPath",
            always(STRING, ""),
            "labelSelectorPath",
            kept(STRING));

    private static final Tree VERSION = struct(
            "name", always(STRING, ""),
            "served", always(BOOLEAN, false),
            "storage", always(BOOLEAN, false),
            "deprecated", BOOLEAN,
            "deprecationWarning", kept(STRING),
            "schema", kept(struct("openAPIV3Schema", Tree.EMPTY)),
            "subresources", kept(struct("status", kept(struct()), "scale", kept(SCALE))),
            "additionalPrinterColumns", listOf(COLUMN),
            "selectableFields", listOf(struct("jsonPath", always(STRING, ""))));

    private static final Tree SPEC = struct(
            "group", always(STRING, ""),
            "names", NAMES,
            "scope", always(STRING, ""),
            "versions", listOf(VERSION),
            "conversion", struct("strategy", STRING, "webhook", kept(OPEN)),
            "preserveUnknownFields", BOOLEAN);

    private static final Tree STATUS = struct(
            "conditions",
            always(CONDITIONS, null),
            "acceptedNames",
            NAMES,
            "storedVersions",
            always(listOf(STRING), null));

    static final StructSchema SCHEMA = new StructSchema(
            resource("spec", always(SPEC, Tree.EMPTY), "status", always(STATUS, Tree.EMPTY)),
            CrdSchema::withDefaults,
            CrdRules::check);

    private CrdSchema() {}

    public static String storageVersion(Tree crd) {
        for (Tree version : crd.trees("spec", "versions")) {
            if (version.isTrue("storage")) {
                return version.string("name");
            }
        }
        return "";
    }

    /** Records the storage version among those in which objects may be stored. */
    public static Tree prepare(Tree crd, @Nullable Tree old) {
        Set<String> stored = new LinkedHashSet<>(old == null ? List.of() : old.strings("status", "storedVersions"));
        stored.add(storageVersion(crd));
        stored.remove("");
        return crd.withAt(stored, "status", "storedVersions");
    }

    private static Tree withDefaults(Tree crd) {
        return withNames(
                crd.at("spec", "conversion") == null ? crd.withAt("None", "spec", "conversion", "strategy") : crd);
    }

    private static Tree withNames(Tree crd) {
        Tree names = crd.tree("spec", "names");
        String kind = names.string("kind");
        if (kind.isEmpty() || (names.containsKey("singular") && names.containsKey("listKind"))) {
            return crd;
        }
        Tree defaults = Tree.of("singular", kind.toLowerCase(Locale.ROOT), "listKind", kind + "List");
        return crd.withAt(defaults.toBuilder().putAll(names).build(), "spec", "names");
    }
}
