package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Everything that the planner needs from the server to plan a step.
 *
 * @param stored those of the goal's objects that exist, in the goal's API versions, with the related templates, Secrets
 *     and namespaces
 * @param marked the objects that carry this cluster's label, if the goal is whole
 * @param neighbours the MicrovmClusters of the namespace, if one of the marked objects is a Secret
 * @param generatedSecrets the Secrets that a control plane of this name has written, if there is no Cluster
 * @param foreignMicrovms the MicrovmMachines of other clusters, if a host declares its capacity
 * @param namespaceMissing whether the cluster's namespace is known not to exist
 */
public record ClusterState(
        ClusterSnapshot snapshot,
        Map<ObjectKey, CapiObject> stored,
        List<CapiObject> marked,
        List<CapiObject> neighbours,
        List<CapiObject> generatedSecrets,
        List<CapiObject> foreignMicrovms,
        boolean namespaceMissing) {
    public Ownership ownership() {
        return new Ownership(snapshot.namespace(), snapshot.name());
    }

    public Optional<CapiObject> find(ObjectKey key) {
        return Optional.ofNullable(stored.get(key));
    }

    public Optional<CapiObject> find(Kind kind, String name) {
        return find(ObjectKey.of(kind, snapshot.namespace(), name));
    }

    public Optional<Group> group(ObjectKey key) {
        return snapshot.groups().stream()
                .filter(group -> ObjectKey.of(group.owner()).equals(key))
                .findFirst();
    }

    /** Returns the ConfigMap of an apply that is creating the Cluster, or that was interrupted while it did. */
    public Optional<CapiObject> placeholder() {
        return find(Notes.placeholderKey(snapshot.namespace(), snapshot.name()));
    }

    /** Returns the object that has the notes. */
    public Optional<CapiObject> holder() {
        return snapshot.cluster().or(this::placeholder);
    }

    /** Returns the objects on which a call that crashed has left {@link Notes#FENCE}. */
    public List<ObjectKey> halfFenced() {
        return stored.values().stream()
                .filter(object -> object.hasAnnotation(Notes.FENCE))
                .map(ObjectKey::of)
                .toList();
    }

    public Notes notes() {
        return Notes.on(holder());
    }

    /** Returns the cluster as messages name it. */
    public String subject() {
        return "cluster " + snapshot.namespace() + "/" + snapshot.name();
    }
}
