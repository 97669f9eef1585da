package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/** Sorts the objects of a namespace into named groups, so that a change wakes only the waits on its group. */
public interface Grouping {
    String groupOf(Tree object);

    /** Returns the narrowest scopes that together include all of a group's objects, in the order to list them. */
    List<Scope> narrow(Scope scope, String group);

    /** Returns as much of an object as must be kept in memory. */
    default Tree trim(Tree object) {
        return object;
    }

    /** Tells whether a watch of all namespaces, or polling, may stand in for a watch of one. */
    default boolean limitsWatches() {
        return false;
    }
}
