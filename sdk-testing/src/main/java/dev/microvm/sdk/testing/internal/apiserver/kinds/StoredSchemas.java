package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.OPEN;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.keyedList;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.open;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import java.util.List;
import java.util.function.UnaryOperator;

/** The kinds that are stored without rules of their own. Their shapes name only the lists that patches merge by key. */
final class StoredSchemas {
    private static final Tree BY_NAME = keyedList(OPEN, "name");
    private static final Tree STATUS = always(loose("conditions", keyedList(OPEN, "type")), Tree.EMPTY);
    private static final Tree CONTAINERS = keyedList(
            loose(
                    "env",
                    BY_NAME,
                    "ports",
                    keyedList(withProtocol(), "containerPort", "protocol"),
                    "volumeMounts",
                    keyedList(OPEN, "mountPath")),
            "name");
    private static final Tree POD_SPEC = loose(
            "containers", CONTAINERS, "initContainers", CONTAINERS, "volumes", BY_NAME, "imagePullSecrets", BY_NAME);

    static final StructSchema POD = stored("spec", POD_SPEC, "status", STATUS);
    static final StructSchema NODE = stored("status", STATUS);
    static final StructSchema SERVICE =
            stored("spec", loose("ports", keyedList(withProtocol(), "port", "protocol")), "status", STATUS);
    static final StructSchema SERVICE_ACCOUNT = stored("secrets", BY_NAME);
    static final StructSchema WORKLOAD = stored("spec", loose("template", loose("spec", POD_SPEC)), "status", STATUS);
    static final StructSchema RBAC = stored();
    static final StructSchema WEBHOOKS = stored("webhooks", BY_NAME);

    private StoredSchemas() {}

    private static Tree withProtocol() {
        return loose("protocol", always(STRING, "TCP"));
    }

    private static Tree loose(Object... fields) {
        return open(struct(fields));
    }

    private static StructSchema stored(Object... fields) {
        return new StructSchema(open(resource(fields)), UnaryOperator.identity(), (object, old) -> List.of());
    }
}
