package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT32;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.PRECISE_TIME;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.TIME;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.kept;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The shape and rules of a core Event. */
final class EventSchema {
    private static final Tree REFERENCE = struct(
                    "kind",
                    STRING,
                    "namespace",
                    STRING,
                    "name",
                    STRING,
                    "uid",
                    STRING,
                    "apiVersion",
                    STRING,
                    "resourceVersion",
                    STRING,
                    "fieldPath",
                    STRING)
            .with("x-kubernetes-map-type", "atomic");

    static final StructSchema SCHEMA = new StructSchema(
            resource(
                    "involvedObject", always(REFERENCE, Tree.EMPTY),
                    "reason", STRING,
                    "message", STRING,
                    "source", always(struct("component", STRING, "host", STRING), Tree.EMPTY),
                    "firstTimestamp", always(TIME, null),
                    "lastTimestamp", always(TIME, null),
                    "count", INT32,
                    "type", STRING,
                    "eventTime", always(PRECISE_TIME, null),
                    "series", kept(struct("count", INT32, "lastObservedTime", always(PRECISE_TIME, null))),
                    "action", STRING,
                    "related", kept(REFERENCE),
                    "reportingComponent", always(STRING, ""),
                    "reportingInstance", always(STRING, "")),
            UnaryOperator.identity(),
            (event, old) -> check(event));

    private EventSchema() {}

    /** Validates an Event. One with an {@code eventTime} is in the newer format, which has stricter rules. */
    private static List<FieldError> check(Tree event) {
        List<FieldError> errors = new ArrayList<>();
        boolean newer = event.get("eventTime") != null;
        String namespace = event.string("metadata", "namespace");
        String involved = event.string("involvedObject", "namespace");
        boolean matches = involved.isEmpty()
                ? namespace.equals("default") || (newer && namespace.equals("kube-system"))
                : newer || involved.equals(namespace);
        if (!matches) {
            errors.add(FieldError.invalid(
                    FieldPath.of("involvedObject", "namespace"), involved, "does not match event.namespace"));
        }
        for (String field :
                newer ? List.of("reportingComponent", "reportingInstance", "action", "reason") : List.<String>of()) {
            if (event.string(field).isEmpty()) {
                errors.add(FieldError.required(FieldPath.of(field), ""));
            }
        }
        if (newer) {
            String component = event.string("reportingComponent");
            errors.addAll(
                    FieldError.invalid(FieldPath.of("reportingComponent"), component, Names.qualifiedName(component)));
        }
        return errors;
    }
}
