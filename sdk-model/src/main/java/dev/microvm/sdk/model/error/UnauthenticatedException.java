package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that the server did not accept the credentials, or that there were none. */
public class UnauthenticatedException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public UnauthenticatedException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public UnauthenticatedException(String message, @Nullable Throwable cause) {
        super(Reason.UNAUTHENTICATED, message, cause);
    }
}
