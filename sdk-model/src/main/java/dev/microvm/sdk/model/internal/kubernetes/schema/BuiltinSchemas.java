package dev.microvm.sdk.model.internal.kubernetes.schema;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.BOOLEAN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.BYTES;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.kept;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.listOf;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.mapOf;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The built-in kinds that a cluster's manifests hold. Decoding a Secret folds {@code stringData} into its data. */
public final class BuiltinSchemas {
    public static final StructSchema SECRET = new StructSchema(
            resource("immutable", kept(BOOLEAN), "data", mapOf(BYTES), "stringData", mapOf(STRING), "type", STRING),
            SecretRules::withDefaults,
            SecretRules::check,
            SecretRules::warnings);

    public static final StructSchema CONFIG_MAP = new StructSchema(
            resource("immutable", kept(BOOLEAN), "data", mapOf(STRING), "binaryData", mapOf(BYTES)),
            UnaryOperator.identity(),
            CoreRules::configMap);

    public static final StructSchema NAMESPACE = new StructSchema(
            resource(
                    "spec", always(struct("finalizers", listOf(STRING)), Tree.EMPTY),
                    "status", always(struct("phase", STRING, "conditions", BuiltinShapes.CONDITIONS), Tree.EMPTY)),
            CoreRules::namespaceDefaults,
            CoreRules::namespace);

    private BuiltinSchemas() {}

    public static Optional<KindSchema> find(String apiVersion, String kind) {
        return Optional.ofNullable(
                switch (apiVersion + " " + kind) {
                    case "v1 Secret" -> SECRET;
                    case "v1 ConfigMap" -> CONFIG_MAP;
                    case "v1 Namespace" -> NAMESPACE;
                    default -> null;
                });
    }
}
