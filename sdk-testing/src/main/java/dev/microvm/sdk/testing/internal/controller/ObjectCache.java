package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The newest known state of every object, from watches and from the controllers' own writes, whichever comes first.
 * A controller therefore always sees what it has written. Only the engine's thread touches it.
 */
public final class ObjectCache {
    /** Receives each change after it has been applied to the cache. */
    public interface Listener {
        void changed(@Nullable CapiObject before, @Nullable CapiObject after);
    }

    private record Group(Kind kind, String namespace, String value) {}

    private final Map<Key, CapiObject> objects = new HashMap<>();
    private final Map<Group, SortedMap<String, CapiObject>> groups = new HashMap<>();

    /** The uids of objects that are known to be gone, until their watch has caught up with that. */
    private final Set<String> gone = new HashSet<>();

    private Listener listener = (before, after) -> {};

    public void listen(Listener listener) {
        this.listener = listener;
    }

    public Optional<CapiObject> find(Key key) {
        return Optional.ofNullable(objects.get(key));
    }

    /** Finds an object in the namespace of another. */
    public Optional<CapiObject> find(Kind kind, CapiObject beside, String name) {
        return find(new Key(kind, beside.namespace(), name));
    }

    /** Finds an object in the namespace of another, or fails the pass as the real controllers do. */
    public CapiObject get(Kind kind, CapiObject beside, String name) {
        return find(kind, beside, name)
                .orElseThrow(() -> new ReconcileException(kind.kind() + " \"" + name + "\" not found"));
    }

    public List<Key> keys() {
        return List.copyOf(objects.keySet());
    }

    public List<CapiObject> inNamespace(Kind kind, String namespace) {
        return members(new Group(kind, namespace, ""));
    }

    /** Returns the objects of a kind that belong to the same cluster as {@code member}, in order of name. */
    public List<CapiObject> inCluster(Kind kind, CapiObject member) {
        return members(new Group(kind, member.namespace(), "cluster " + member.clusterName()));
    }

    /** Returns the objects of a kind that {@code owner} owns, in order of name. */
    public List<CapiObject> ownedBy(Kind kind, CapiObject owner) {
        return members(new Group(kind, owner.namespace(), owner.uid()));
    }

    /** Stores a state of an object, unless a newer one is known. */
    void put(CapiObject object) {
        Key key = Key.of(object);
        CapiObject before = objects.get(key);
        if (gone.contains(object.uid()) || (before != null && revision(before) >= revision(object))) {
            return;
        }
        if (before != null && !before.uid().equals(object.uid())) {
            forget(before);
            before = null;
        }
        if (before != null) {
            unindex(key, before);
        }
        CapiObject lean = new CapiObject(object.tree().without("metadata", "managedFields"));
        objects.put(key, lean);
        for (Group group : groupsOf(key, lean)) {
            groups.computeIfAbsent(group, unused -> new TreeMap<>()).put(key.name(), lean);
        }
        listener.changed(before, lean);
    }

    /** Drops an object ahead of its watch, whose older events must not bring it back. */
    void forget(CapiObject object) {
        if (remove(object)) {
            gone.add(object.uid());
        }
    }

    /** Handles a watch event that says that an object is gone. */
    void deleted(CapiObject object) {
        remove(object);
        gone.remove(object.uid());
    }

    private boolean remove(CapiObject object) {
        Key key = Key.of(object);
        CapiObject before = objects.get(key);
        if (before == null || !before.uid().equals(object.uid())) {
            return false;
        }
        objects.remove(key);
        unindex(key, before);
        listener.changed(before, null);
        return true;
    }

    private void unindex(Key key, CapiObject object) {
        for (Group group : groupsOf(key, object)) {
            groups.computeIfPresent(group, (unused, members) -> {
                members.remove(key.name());
                return members.isEmpty() ? null : members;
            });
        }
    }

    private List<CapiObject> members(Group group) {
        SortedMap<String, CapiObject> members = groups.get(group);
        return members == null ? List.of() : List.copyOf(members.values());
    }

    private static List<Group> groupsOf(Key key, CapiObject object) {
        List<Group> found = new ArrayList<>();
        found.add(new Group(key.kind(), key.namespace(), ""));
        found.add(new Group(key.kind(), key.namespace(), "cluster " + object.clusterName()));
        for (Tree owner : object.tree().trees("metadata", "ownerReferences")) {
            found.add(new Group(key.kind(), key.namespace(), owner.string("uid")));
        }
        return found;
    }

    /**
     * Returns the resourceVersion as a number. That is safe because both etcd and the fake number their writes in
     * order.
     */
    private static long revision(CapiObject object) {
        return Long.parseLong(object.tree().string("metadata", "resourceVersion"));
    }
}
