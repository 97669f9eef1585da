package dev.microvm.sdk.testing.internal.controller;

/** Reconciles the objects of one kind. One reconcile of one object is called a pass. */
public interface Controller {
    /**
     * Makes one pass. The draft is saved afterwards, even if the pass fails.
     *
     * @throws ReconcileException to have the object tried again
     */
    void reconcile(Draft draft);
}
