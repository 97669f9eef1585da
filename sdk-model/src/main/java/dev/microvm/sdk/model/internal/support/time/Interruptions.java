package dev.microvm.sdk.model.internal.support.time;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;

/** Turns an interruption into the SDK's unchecked exception. */
public final class Interruptions {
    private Interruptions() {}

    /** Sets the thread's interrupt flag again and returns the exception to throw. */
    public static MicrovmException restore(Exception cause, String activity) {
        Thread.currentThread().interrupt();
        return new MicrovmException(Reason.INTERRUPTED, "Interrupted while " + activity, cause);
    }
}
