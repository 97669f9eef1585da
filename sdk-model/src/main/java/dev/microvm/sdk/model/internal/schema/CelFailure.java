package dev.microvm.sdk.model.internal.schema;

/** Says that a CEL expression could not be compiled or evaluated. */
final class CelFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CelFailure(String message) {
        super(message);
    }

    CelFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
