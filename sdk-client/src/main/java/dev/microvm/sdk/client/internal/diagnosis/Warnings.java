package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Reads the Events of type Warning. A warning alone proves nothing, since most are transient. */
final class Warnings {
    record Warning(String kind, String name, String reason, String message, Instant lastSeen) {
        @Override
        public String toString() {
            return "Event " + reason + " of " + kind + " " + name + ": " + message;
        }
    }

    private Warnings() {}

    /** Returns a namespace's warnings, the newest first. */
    static List<Warning> in(Inquiry inquiry, String namespace) {
        Resources<Unstructured> events = inquiry.api()
                .resources(ResourceTypes.EVENT)
                .inNamespace(namespace)
                .withFieldSelector("type=Warning");
        return inquiry.ifAllowed("Events in " + namespace, events::list).orElse(List.of()).stream()
                .map(event -> read(CapiObject.of(event)))
                .sorted(Comparator.comparing(Warning::lastSeen).reversed())
                .toList();
    }

    private static Warning read(CapiObject event) {
        Tree tree = event.tree();
        Instant lastSeen = Stream.of(
                        tree.string("series", "lastObservedTime"),
                        tree.string("lastTimestamp"),
                        tree.string("eventTime"))
                .flatMap(text -> Timestamps.parse(text).stream())
                .findFirst()
                .orElse(event.created());
        return new Warning(
                tree.string("involvedObject", "kind"),
                tree.string("involvedObject", "name"),
                tree.string("reason"),
                tree.string("message"),
                lastSeen);
    }
}
