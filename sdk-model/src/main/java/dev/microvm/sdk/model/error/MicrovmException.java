package dev.microvm.sdk.model.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The root of every failure that the SDK reports, apart from misuse of its API such as a null argument.
 *
 * <p>The message says what was tried, on which object, and what came back. It never holds a token or a key.
 */
public class MicrovmException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why the operation failed. */
    private final Reason reason;

    /** Creates an exception with no cause. */
    public MicrovmException(Reason reason, String message) {
        this(reason, message, null);
    }

    /** Creates an exception that keeps its cause. */
    public MicrovmException(Reason reason, String message, @Nullable Throwable cause) {
        super(requireNonNull(message, "message"), cause);
        this.reason = requireNonNull(reason, "reason");
    }

    /** Returns why the operation failed, in a form that a program can branch on. */
    public final Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
