package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.table.Ages;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The printer columns of the built-in kinds that show more than name and age. */
final class BuiltinColumns {
    private BuiltinColumns() {}

    static List<Column> namespace() {
        return List.of(Column.NAME, field("Status", "status", "phase"), Column.AGE);
    }

    static List<Column> secret() {
        return List.of(
                Column.NAME,
                field("Type", "type"),
                Column.text("Data", secret -> secret.tree("data").size()),
                Column.AGE);
    }

    static List<Column> configMap() {
        return List.of(
                Column.NAME,
                Column.text(
                        "Data",
                        map -> map.tree("data").size() + map.tree("binaryData").size()),
                Column.AGE);
    }

    static List<Column> node() {
        String role = "node-role.kubernetes.io/";
        return List.of(
                Column.NAME,
                Column.text(
                        "Status",
                        node -> joined(
                                ",",
                                readiness(node),
                                node.isTrue("spec", "unschedulable") ? "SchedulingDisabled" : "")),
                Column.text(
                        "Roles",
                        node -> firstOf(
                                node.tree("metadata", "labels").keySet().stream()
                                        .filter(key -> key.startsWith(role))
                                        .map(key -> key.substring(role.length()))
                                        .sorted()
                                        .collect(Collectors.joining(",")),
                                "<none>")),
                Column.AGE,
                field("Version", "status", "nodeInfo", "kubeletVersion"));
    }

    private static String readiness(Tree node) {
        return node.trees("status", "conditions").stream()
                .filter(condition -> condition.string("type").equals("Ready"))
                .map(condition -> condition.string("status").equals("True") ? "Ready" : "NotReady")
                .findFirst()
                .orElse("Unknown");
    }

    static List<Column> deployment() {
        return List.of(
                Column.NAME,
                Column.text(
                        "Ready",
                        each -> each.integer("status", "readyReplicas").orElse(0) + "/"
                                + each.integer("spec", "replicas").orElse(0)),
                Column.text(
                        "Up-to-date",
                        each -> each.integer("status", "updatedReplicas").orElse(0)),
                Column.text(
                        "Available",
                        each -> each.integer("status", "availableReplicas").orElse(0)),
                Column.AGE);
    }

    static List<Column> lease() {
        return List.of(Column.NAME, field("Holder", "spec", "holderIdentity"), Column.AGE);
    }

    static List<Column> creationTime() {
        return List.of(
                Column.NAME,
                Column.of("Created At", "date", (object, now) -> object.string("metadata", "creationTimestamp")));
    }

    static List<Column> event() {
        return List.of(
                Column.of(
                        "Last Seen",
                        "string",
                        (event, now) -> Ages.since(
                                firstOf(
                                        event.string("series", "lastObservedTime"),
                                        event.string("lastTimestamp"),
                                        firstSeen(event)),
                                now)),
                field("Type", "type"),
                field("Reason", "reason"),
                Column.text(
                        "Object",
                        event -> joined(
                                "/",
                                event.string("involvedObject", "kind").toLowerCase(Locale.ROOT),
                                event.string("involvedObject", "name"))),
                field("Subobject", "involvedObject", "fieldPath").wide(),
                Column.text(
                                "Source",
                                event -> joined(
                                        ", ",
                                        firstOf(
                                                event.string("source", "component"),
                                                event.string("reportingComponent")),
                                        firstOf(event.string("source", "host"), event.string("reportingInstance"))))
                        .wide(),
                Column.text("Message", event -> event.string("message").strip()),
                Column.of("First Seen", "string", (event, now) -> Ages.since(firstSeen(event), now))
                        .wide(),
                Column.text(
                                "Count",
                                event -> event.integer("series", "count")
                                        .orElse(event.integer("count").orElse(1)))
                        .wide(),
                Column.NAME.wide());
    }

    private static Column field(String name, String... path) {
        return Column.text(name, object -> object.string(path));
    }

    private static String firstSeen(Tree event) {
        return firstOf(event.string("firstTimestamp"), event.string("eventTime"));
    }

    private static String firstOf(String... texts) {
        return Stream.of(texts).filter(text -> !text.isEmpty()).findFirst().orElse("");
    }

    private static String joined(String separator, String first, String second) {
        return second.isEmpty() ? first : first + separator + second;
    }
}
