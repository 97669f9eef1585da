package dev.microvm.sdk.generator;

/** A mistake in a schema file. */
final class SchemaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SchemaException(String message) {
        super(message);
    }
}
