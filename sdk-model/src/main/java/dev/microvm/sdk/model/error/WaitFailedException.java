package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that a wait ended early because what it waited for can no longer happen. */
public class WaitFailedException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public WaitFailedException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public WaitFailedException(String message, @Nullable Throwable cause) {
        super(Reason.FAILED, message, cause);
    }
}
