package dev.microvm.sdk.model.internal.kubernetes.schema;

/** Says that a CEL expression could not be compiled or evaluated. */
final class CelFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    static final String MISMATCH =
            "'no such overload': call arguments did not match a supported operator, function or macro signature";

    CelFailure(String message) {
        super(message);
    }

    CelFailure(String message, Throwable cause) {
        super(message, cause);
    }

    /** Tells whether a function was called with the wrong types. */
    boolean isMismatch() {
        return MISMATCH.equals(getMessage());
    }
}
