package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that the server knows who is calling and does not allow the call. */
public class ForbiddenException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public ForbiddenException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public ForbiddenException(String message, @Nullable Throwable cause) {
        super(Reason.FORBIDDEN, message, cause);
    }
}
