package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.AppliedKinds;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Turns the manifests that a caller gives, which may be an export of a running cluster, into objects to apply. */
public final class GivenObjects {

    /**
     * The metadata fields that the server sets. An exported object has them, and the server would reject it for that.
     */
    private static final List<String> SERVER_METADATA =
            List.of("resourceVersion", "uid", "generation", "creationTimestamp", "managedFields");

    private GivenObjects() {}

    /** Throws if a Cluster is made from a ClusterClass, whose controller would undo whatever an apply wrote. */
    public static void requireNoTopology(CapiObject object) {
        if (ObjectKey.of(object).is(Kind.CLUSTER) && object.has(ClusterField.TOPOLOGY)) {
            String why = "its ClusterClass makes and changes the other objects, so edit spec.topology itself";
            throw new InvalidException(
                    "Cannot apply or upgrade the Cluster " + object.name() + ", which has a topology: " + why,
                    List.of(Violation.of("spec.topology", "topology", why)));
        }
    }

    /** Returns the one Cluster among the objects. */
    public static Resource clusterIn(Manifests manifests) {
        List<Resource> clusters = manifests.resources().stream()
                .filter(object -> ObjectKey.of(CapiObject.of(object)).is(Kind.CLUSTER))
                .toList();
        if (clusters.isEmpty() && manifests.resources().stream().anyMatch(BlueprintDocument::is)) {
            throw new InvalidException(
                    "These manifests hold a blueprint and no Cluster; apply BlueprintFiles.read(manifests)", List.of());
        }
        if (clusters.size() != 1) {
            throw new InvalidException(
                    "An apply takes the objects of exactly one cluster, but these hold " + clusters.size()
                            + " Cluster objects",
                    List.of());
        }
        return clusters.get(0);
    }

    /**
     * Returns the objects in the order to write them, each with its namespace. If two have the same identity, the later
     * one wins.
     */
    public static List<CapiObject> of(Manifests manifests, String namespace, Predicate<CapiObject> isNamespaced) {
        Map<ObjectKey, CapiObject> objects = new LinkedHashMap<>();
        for (Resource resource : manifests.resources()) {
            CapiObject object = prepare(CapiObject.of(resource), namespace, isNamespaced);
            objects.put(ObjectKey.of(object), object);
        }
        return objects.values().stream()
                .sorted(Comparator.comparingInt(object -> rank(ObjectKey.of(object))))
                .toList();
    }

    private static CapiObject prepare(CapiObject given, String namespace, Predicate<CapiObject> isNamespaced) {
        if (given.name().isEmpty()) {
            String why = "an apply must find the object again, so generateName will not do";
            throw new InvalidException(
                    "A " + given.kind() + " has no name: " + why,
                    List.of(Violation.of("metadata.name", "FieldValueRequired", why)));
        }
        Tree object = Notes.strip(Ownership.withoutMarks(given).tree()).without("status");
        for (String field : SERVER_METADATA) {
            object = object.without("metadata", field);
        }
        if (!isNamespaced.test(given)) {
            object = object.without("metadata", "namespace");
        } else if (given.namespace().isEmpty()) {
            object = object.withAt(namespace, "metadata", "namespace");
        }
        ObjectKey key = ObjectKey.of(given);
        // Server-side apply never removes a key that it was given in stringData.
        Tree encoded = SecretData.encode(object.stringMap("stringData"));
        if (key.is(Kind.SECRET) && !encoded.isEmpty()) {
            object = MergePatch.apply(object.without("stringData"), Tree.of("data", encoded));
        }
        return new CapiObject(key.is(Kind.SECRET) ? movable(object) : object);
    }

    static Tree movable(Tree object) {
        return object.withAt("", "metadata", "labels", Keys.MOVE);
    }

    /**
     * Orders objects so that each is written after those that it refers to. The Cluster comes last, since nothing
     * starts until it exists.
     */
    private static int rank(ObjectKey key) {
        List<Kind> usual = AppliedKinds.USUAL;
        if (key.isNamespace()) {
            return -1;
        }
        return key.is(Kind.CLUSTER)
                ? usual.size() + 1
                : usual.stream().filter(key::is).map(usual::indexOf).findFirst().orElse(usual.size());
    }
}
