package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that the object, or its kind, does not exist. */
public class NotFoundException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public NotFoundException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public NotFoundException(String message, @Nullable Throwable cause) {
        super(Reason.NOT_FOUND, message, cause);
    }
}
