package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that the server could not be reached or could not answer. The call is safe to repeat. */
public class UnavailableException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public UnavailableException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(Reason.UNAVAILABLE, message, cause);
    }
}
