package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that a write conflicted with another writer: the object has changed, or another manager owns a field. */
public class ConflictException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public ConflictException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public ConflictException(String message, @Nullable Throwable cause) {
        super(Reason.CONFLICT, message, cause);
    }
}
