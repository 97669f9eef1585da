package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.Disruption;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Json;
import java.util.List;
import java.util.stream.Stream;

/** A planned step, with its parts as lines for a table. */
record Planned(List<Desired> objects, Step step) {
    /** Returns the changes of this step and the later ones, apart from new templates. */
    List<String> changes() {
        return Stream.concat(
                        lines(step.plan().changes()),
                        lines(step.plan().laterChanges()).map(line -> "later: " + line))
                .filter(line -> !line.matches("create \\w+Template .*"))
                .toList();
    }

    List<String> newTemplates() {
        return lines(step.plan().changes())
                .filter(line -> line.matches("create \\w+Template .*"))
                .toList();
    }

    List<String> deletions() {
        return changes().stream().filter(line -> line.contains("delete ")).toList();
    }

    List<String> fields() {
        return step.plan().changes().stream()
                .flatMap(change -> change.fields().stream())
                .toList();
    }

    /** Returns the request of each write, which for a shared object is not what its change says. */
    List<String> requests() {
        return step.writes().stream()
                .map(write -> write.verb() + " " + write.key().name())
                .toList();
    }

    List<String> disruptions() {
        return step.plan().disruptions().stream().map(Disruption::toString).toList();
    }

    List<String> warnings() {
        return step.plan().warnings();
    }

    /** Returns what the later changes wait for. */
    List<String> waits() {
        return step.after().rest(Lab.NAMESPACE).stream()
                .flatMap(rest -> rest.waits().stream().flatMap(List::stream))
                .map(wait -> (wait.type() + " " + wait.subject()).strip())
                .distinct()
                .toList();
    }

    /** Returns a field of each wanted object of a kind that has it, as JSON. */
    List<String> wanted(Kind kind, String... path) {
        return objects.stream()
                .filter(desired -> desired.key().is(kind))
                .flatMap(desired -> Stream.ofNullable(desired.object().tree().at(path)))
                .map(Json::toText)
                .toList();
    }

    private static Stream<String> lines(List<Change> changes) {
        return changes.stream().map(change -> change.withFields().toString());
    }
}
