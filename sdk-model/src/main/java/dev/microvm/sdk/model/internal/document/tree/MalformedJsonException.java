package dev.microvm.sdk.model.internal.document.tree;

/** Says that some text is not the JSON that was expected. The message never quotes the text. */
public final class MalformedJsonException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MalformedJsonException(String message) {
        super(message);
    }
}
