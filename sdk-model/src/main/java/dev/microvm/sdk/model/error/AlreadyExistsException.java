package dev.microvm.sdk.model.error;

import org.jspecify.annotations.Nullable;

/** Says that an object could not be created because its name is taken. */
public class AlreadyExistsException extends MicrovmException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception with no cause. */
    public AlreadyExistsException(String message) {
        this(message, null);
    }

    /** Creates an exception that keeps its cause. */
    public AlreadyExistsException(String message, @Nullable Throwable cause) {
        super(Reason.ALREADY_EXISTS, message, cause);
    }
}
