package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The helpers with which the built-in kinds' schemas are written. They describe Go structs: a field is omitted when it
 * is empty, unless it is {@link #kept} or {@link #always} present.
 */
public final class BuiltinShapes {
    static final String MICRO_TIME = "micro-time";

    public static final Tree STRING = Tree.of("type", "string");
    public static final Tree BOOLEAN = Tree.of("type", "boolean");
    public static final Tree INT32 = Tree.of("type", "integer", "format", "int32");
    public static final Tree INT64 = Tree.of("type", "integer", "format", "int64");
    public static final Tree BYTES = STRING.with("format", "byte");
    public static final Tree TIME = STRING.with("format", "date-time");
    public static final Tree PRECISE_TIME = STRING.with("format", MICRO_TIME);

    /** An object whose fields are not described. */
    public static final Tree OPEN = Tree.of("type", "object", "x-kubernetes-preserve-unknown-fields", true);

    public static final Tree CONDITIONS = keyedList(
            struct(
                    "type", always(STRING, ""),
                    "status", always(STRING, ""),
                    "lastTransitionTime", always(TIME, null),
                    "reason", STRING,
                    "message", STRING),
            "type");

    private static final Tree OWNER_REFERENCE = struct(
                    "apiVersion", always(STRING, ""),
                    "kind", always(STRING, ""),
                    "name", always(STRING, ""),
                    "uid", always(STRING, ""),
                    "controller", kept(BOOLEAN),
                    "blockOwnerDeletion", kept(BOOLEAN))
            .with("x-kubernetes-map-type", "atomic");

    private static final Tree MANAGED_FIELDS_ENTRY = struct(
            "manager", STRING,
            "operation", STRING,
            "apiVersion", STRING,
            "time", TIME,
            "fieldsType", STRING,
            "fieldsV1", kept(OPEN),
            "subresource", STRING);

    public static final Tree OBJECT_META = struct(
            "name", STRING,
            "generateName", STRING,
            "namespace", STRING,
            "selfLink", STRING,
            "uid", STRING,
            "resourceVersion", STRING,
            "generation", INT64,
            "creationTimestamp", TIME,
            "deletionTimestamp", TIME,
            "deletionGracePeriodSeconds", kept(INT64),
            "labels", mapOf(STRING),
            "annotations", mapOf(STRING),
            "ownerReferences", keyedList(OWNER_REFERENCE, "uid"),
            "finalizers", listOf(STRING).with("x-kubernetes-list-type", "set"),
            "managedFields", listOf(MANAGED_FIELDS_ENTRY));

    /** The three fields that every object has. */
    public static final Schema RESOURCE = Schema.compile(resource());

    private BuiltinShapes() {}

    /** Describes an object by alternating names and shapes. */
    public static Tree struct(Object... fields) {
        return Tree.of("type", "object", "properties", Tree.of(fields));
    }

    /** Describes a kind by the fields that follow its metadata. */
    public static Tree resource(Object... fields) {
        Tree.Builder all =
                Tree.of("kind", STRING, "apiVersion", STRING, "metadata", always(OBJECT_META, Tree.EMPTY)).toBuilder();
        return Tree.of(
                "type", "object", "properties", all.putAll(Tree.of(fields)).build());
    }

    /** Lets an object keep the fields that its shape does not name. */
    public static Tree open(Tree shape) {
        return shape.toBuilder().putAll(OPEN).build();
    }

    public static Tree mapOf(Tree values) {
        return Tree.of("type", "object", "additionalProperties", values);
    }

    public static Tree listOf(Tree items) {
        return Tree.of("type", "array", "items", items);
    }

    /** Describes a list whose items are told apart, and merged, by some of their fields. */
    public static Tree keyedList(Tree items, String... keys) {
        return listOf(items).with("x-kubernetes-list-type", "map").with("x-kubernetes-list-map-keys", List.of(keys));
    }

    /** Marks a field that stays when it is set to an empty value. */
    public static Tree kept(Tree shape) {
        return shape.with("nullable", true);
    }

    /** Marks a field that is written even when it was not given. */
    public static Tree always(Tree shape, @Nullable Object whenAbsent) {
        return shape.with("default", whenAbsent);
    }
}
