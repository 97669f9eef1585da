package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/**
 * Says that a write was sent and no answer came, so it may or may not have happened. Read the object's current state
 * before you retry the write.
 */
public class OutcomeUnknownException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public OutcomeUnknownException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(Reason.OUTCOME_UNKNOWN, message, cause);
    }
}
