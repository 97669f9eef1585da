package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** The verbs that the simulation uses on an API server. A refusal is a {@code MicrovmException}. */
public interface Gateway {
    /** Receives the events of a watch. */
    interface Listener {
        void changed(Tree object, boolean deleted);

        /** Says that changes may have been missed, so that the kind must be listed again. */
        void missedChanges();
    }

    /** Returns the versions in which a group is served. */
    List<String> versions(String group);

    Optional<Tree> find(ResourceType<Unstructured> type, String namespace, String name);

    /** Lists the objects of all namespaces. */
    List<Tree> list(ResourceType<Unstructured> type);

    Tree create(ResourceType<Unstructured> type, Tree object);

    /** Stores an object with its status, as if it had been there from the start. */
    void install(ResourceType<Unstructured> type, Tree object);

    /** Sends a merge patch for an object, or for its status. */
    Tree patch(ResourceType<Unstructured> type, CapiObject object, boolean status, Tree changes);

    /** Deletes this very object, and not a later one of its name. */
    void delete(ResourceType<Unstructured> type, CapiObject object);

    /** Watches all namespaces, beginning with the objects that exist, and returns what ends that. The listener runs on the executor, which has one thread. */
    Runnable watch(ResourceType<Unstructured> type, Executor executor, Listener listener);
}
