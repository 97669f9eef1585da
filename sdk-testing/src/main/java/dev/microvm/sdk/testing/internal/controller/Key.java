package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.Comparator;

/** Names one object. Keys sort by kind, then namespace, then name. */
public record Key(Kind kind, String namespace, String name) implements Comparable<Key> {
    private static final Comparator<Key> ORDER =
            Comparator.comparing(Key::kind).thenComparing(Key::namespace).thenComparing(Key::name);

    public static Key of(CapiObject object) {
        return new Key(Kind.named(object.kind()).orElseThrow(), object.namespace(), object.name());
    }

    /** Returns the key of the Cluster that an object belongs to. */
    public static Key clusterOf(CapiObject object) {
        return new Key(Kind.CLUSTER, object.namespace(), object.clusterName());
    }

    @Override
    public int compareTo(Key other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return kind.kind() + " " + namespace + "/" + name;
    }
}
