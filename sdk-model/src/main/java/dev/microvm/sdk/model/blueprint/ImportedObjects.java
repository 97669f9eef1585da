package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Exports;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The objects of one import, and which of them the blueprint has yet to account for. */
final class ImportedObjects {
    private final Map<List<String>, CapiObject> byKey = new LinkedHashMap<>();
    private final Set<List<String>> taken = new HashSet<>();
    private final Set<List<String>> generated = new HashSet<>();
    private final CapiObject cluster;

    ImportedObjects(Manifests manifests) {
        List<CapiObject> all =
                manifests.resources().stream().map(CapiObject::of).toList();
        List<CapiObject> clusters =
                all.stream().filter(object -> isOf(Kind.CLUSTER, object)).toList();
        if (clusters.size() != 1) {
            throw new InvalidException(
                    "An import takes the objects of exactly one cluster, but these hold " + clusters.size()
                            + " Cluster objects",
                    List.of());
        }
        cluster = Exports.asWritten(clusters.get(0));
        for (CapiObject given : all) {
            boolean drains = isOf(Kind.MICROVM_CLUSTER, given);
            CapiObject object = Exports.asWritten(drains ? new HostNotes(given).withDrained(Set.of()) : given);
            byKey.put(keyOf(object), object);
            if (Stream.of(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE, Kind.CONFIG)
                    .anyMatch(kind -> given.owner(kind).isPresent())) {
                generated.add(keyOf(object));
            }
        }
        taken.add(keyOf(cluster));
    }

    CapiObject cluster() {
        return cluster;
    }

    private static boolean isOf(Kind kind, CapiObject object) {
        return object.is(kind) && ApiVersions.group(object.apiVersion()).equals(kind.group());
    }

    private List<String> keyOf(CapiObject object) {
        return List.of(
                ApiVersions.group(object.apiVersion()),
                object.kind(),
                object.namespace().isEmpty() ? cluster.namespace() : object.namespace(),
                object.name());
    }

    Optional<CapiObject> find(Kind kind, String name) {
        return Optional.ofNullable(byKey.get(List.of(kind.group(), kind.kind(), cluster.namespace(), name)));
    }

    Optional<CapiObject> follow(Tree reference, Kind kind) {
        return find(kind, reference.string("name"))
                .filter(unused -> reference.string("kind").equals(kind.kind()));
    }

    CapiObject require(CapiObject from, ApiField field, Kind kind) {
        Tree reference = from.tree(field);
        return follow(reference, kind).orElseThrow(() -> {
            String why = reference.string("kind").equals(kind.kind())
                    ? "the " + kind.kind() + " \"" + reference.string("name") + "\" is missing"
                    : "a blueprint has a " + kind.kind() + " here";
            Violation violation = Violation.of(from.field(field).path().toString(), BlueprintRules.CODE, why);
            return new InvalidException(
                    "Cannot import the " + from.kind() + " " + from.name() + ": " + violation, List.of(violation));
        });
    }

    List<CapiObject> all(Kind kind) {
        return byKey.values().stream()
                .filter(object -> find(kind, object.name()).equals(Optional.of(object)))
                .toList();
    }

    void take(CapiObject object) {
        taken.add(keyOf(object));
    }

    /** Returns the objects that the import has not used and that no controller created. */
    List<CapiObject> left() {
        return byKey.values().stream()
                .filter(object -> !taken.contains(keyOf(object)) && !generated.contains(keyOf(object)))
                .toList();
    }
}
