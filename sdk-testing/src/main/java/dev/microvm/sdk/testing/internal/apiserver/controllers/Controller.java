package dev.microvm.sdk.testing.internal.apiserver.controllers;

import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import java.util.function.Consumer;

/** Reconciles some objects. It is called by one thread at a time. */
interface Controller {
    /** Receives a write, and queues the objects that must be reconciled because of it. */
    void observe(Change change, Consumer<Key> lookAt);

    /** Reconciles an object. A write that fails because the object has changed or gone needs no retry. */
    void reconcile(Key key);

    /** Forgets everything, because the store has been emptied. */
    default void reset() {}
}
