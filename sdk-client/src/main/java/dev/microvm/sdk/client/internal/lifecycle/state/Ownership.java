package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The labels and annotation that identify the objects which apply wrote for one cluster, even when the Cluster is gone.
 */
public record Ownership(String namespace, String name) {
    /** The label of a namespace that apply created. */
    public static final String MADE_NAMESPACE = "microvm.dev/made-by-apply";

    /**
     * The annotation that holds an object's own name. A copy under another name keeps the labels, but this annotation
     * no longer matches it.
     */
    static final String WRITTEN_AS = "microvm.dev/written-as";

    /**
     * Each cluster has a label of its own, since upstream's templates give several clusters the same add-on objects.
     */
    private static final String LABEL_PREFIX = "applied.microvm.dev/";

    private static final String MANAGER_PREFIX = "microvm-sdk:";
    private static final int HASH_BYTES = 8;

    /**
     * Returns the usual key of this cluster's label, and the one for other namespaces. The label's value is the
     * cluster's namespace.
     */
    List<String> labelKeys() {
        return List.of(usualKey(), qualifiedKey());
    }

    /** Returns the wanted object with this cluster's marks. */
    public CapiObject mark(CapiObject object, Optional<CapiObject> stored) {
        return new CapiObject(object.tree()
                .withAt(
                        namespace,
                        "metadata",
                        "labels",
                        needsQualifiedKey(object, stored) ? qualifiedKey() : usualKey())
                .withAt(identity(object), "metadata", "annotations", WRITTEN_AS));
    }

    /**
     * Returns the field manager for an object. It is the same in every process, so that one can remove a field which
     * another applied, and differs between clusters, so that they can share an object.
     */
    public String fieldManager(CapiObject object, Optional<CapiObject> stored) {
        return MANAGER_PREFIX + (needsQualifiedKey(object, stored) ? namespace + "/" : "") + name;
    }

    /** Tells whether apply wrote this very object for this cluster. */
    public boolean owns(CapiObject object) {
        if (labelKeys().stream().noneMatch(key -> object.label(key).equals(namespace))) {
            return false;
        }
        // Release 0.1.0 wrote no annotation. Field managers identify the original instead, as kubectl omits them
        // from a copy.
        return object.hasAnnotation(WRITTEN_AS)
                ? object.annotation(WRITTEN_AS).equals(identity(object))
                : object.fieldManagers().stream().anyMatch(manager -> manager.startsWith(MANAGER_PREFIX));
    }

    /** Tells whether another cluster has applied the object too. */
    public boolean isShared(CapiObject object) {
        return !marksOn(unmark(object)).isEmpty();
    }

    /** Returns the object without this cluster's label. */
    public CapiObject unmark(CapiObject object) {
        Tree tree = object.tree();
        for (String key : labelKeys()) {
            tree = object.label(key).equals(namespace) ? tree.without("metadata", "labels", key) : tree;
        }
        return new CapiObject(tree);
    }

    /** Returns the labels of all the clusters that have applied the object. */
    public static Map<String, String> marksOn(CapiObject object) {
        Map<String, String> marks = new HashMap<>(object.tree().stringMap("metadata", "labels"));
        marks.keySet().removeIf(key -> !key.startsWith(LABEL_PREFIX));
        return marks;
    }

    /** Returns the object without any cluster's marks, as is right for one that was exported. */
    public static CapiObject withoutMarks(CapiObject object) {
        Tree tree = object.tree();
        for (String key : marksOn(object).keySet()) {
            tree = tree.without("metadata", "labels", key);
        }
        return new CapiObject(tree);
    }

    /**
     * Tells whether the label key must include the cluster's namespace. Outside that namespace, an object may be shared
     * with another cluster of the same name. An object that release 0.1.0 labelled there keeps that label and its field
     * manager, which owns the fields.
     */
    private boolean needsQualifiedKey(CapiObject object, Optional<CapiObject> stored) {
        return !object.namespace().equals(namespace)
                && stored.filter(found -> found.label(usualKey()).equals(namespace))
                        .isEmpty();
    }

    private String usualKey() {
        return LABEL_PREFIX + name;
    }

    /**
     * Returns the label key for other namespaces. Cluster names have no underscore, so it never equals another
     * cluster's usual key.
     */
    private String qualifiedKey() {
        return LABEL_PREFIX + "x_" + ContentHash.of(namespace + "/" + name, HASH_BYTES);
    }

    private static String identity(CapiObject object) {
        return object.namespace() + "/" + object.name();
    }
}
