package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that a wait ran out of time. What it waited for may still happen. */
public class WaitTimeoutException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public WaitTimeoutException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public WaitTimeoutException(String message, @Nullable Throwable cause) {
        super(Reason.TIMEOUT, message, cause);
    }
}
