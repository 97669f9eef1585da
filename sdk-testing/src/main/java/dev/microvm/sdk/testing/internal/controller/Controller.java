package dev.microvm.sdk.testing.internal.controller;

/** Moves one object of one kind a step towards what its spec asks for. */
public interface Controller {
    /**
     * Makes one pass. The draft is saved afterwards, even if the pass fails.
     *
     * @throws ReconcileException to have the object tried again
     */
    void reconcile(Draft draft);
}
