package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.testing.internal.apiserver.models.Models;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Event of {@code events.k8s.io}, which shows the core group's Events under other field names. */
final class NewEventKind extends BuiltinKind {
    private static final Map<String, String> CORE_NAMES = Map.of(
            "regarding", "involvedObject",
            "note", "message",
            "reportingController", "reportingComponent",
            "deprecatedSource", "source",
            "deprecatedCount", "count",
            "deprecatedFirstTimestamp", "firstTimestamp",
            "deprecatedLastTimestamp", "lastTimestamp");

    private final Kind core;

    NewEventKind(Kind core) {
        super("events.k8s.io/v1", "Event", Trait.NAMESPACED, Trait.UNCONDITIONAL_UPDATE, Trait.CREATE_ON_UPDATE);
        this.core = core;
        alias(List.of("ev")).selectable("reason", "type").selectableAs("reportingController", "reportingComponent");
        for (String field : List.of("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")) {
            selectableAs("regarding." + field, "involvedObject", field);
        }
    }

    @Override
    public String shelf() {
        return core.shelf();
    }

    @Override
    public StructSchema schema() {
        return Models.schemaOf("EventsV1Event");
    }

    @Override
    public List<Column> columns() {
        return core.columns().stream()
                .map(column -> new Column(
                        column.definition(), (event, now) -> column.cell().of(toStored(event), now)))
                .toList();
    }

    @Override
    public Tree present(Tree stored) {
        Tree.Builder event = stored.with("apiVersion", names().apiVersion()).toBuilder();
        CORE_NAMES.forEach((name, coreName) -> event.put(name, stored.get(coreName)));
        return schema().decode(event.build()).object();
    }

    @Override
    public Tree toStored(Tree object) {
        Tree.Builder event = object.with("apiVersion", "v1").toBuilder();
        CORE_NAMES.forEach((name, coreName) -> event.put(coreName, object.get(name)));
        return core.toStored(event.build());
    }

    @Override
    public Verdict validate(Tree object, @Nullable Tree old, String subresource) {
        return old == null && !object.containsKey("eventTime")
                ? Verdict.of(List.of(FieldError.required(FieldPath.of("eventTime"), "")))
                : core.validate(toStored(object), null, subresource);
    }
}
