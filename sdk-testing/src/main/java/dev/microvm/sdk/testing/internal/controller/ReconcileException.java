package dev.microvm.sdk.testing.internal.controller;

/** Ends one pass of a controller over one object, with what the real controller would put in its log. */
public final class ReconcileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ReconcileException(String message) {
        super(message, null, false, false);
    }
}
