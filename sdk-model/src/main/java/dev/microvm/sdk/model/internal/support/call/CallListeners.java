package dev.microvm.sdk.model.internal.support.call;

import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.call.CallListener;
import java.util.function.BiConsumer;

/** Keeps a user's listener from changing the outcome of a call. */
public final class CallListeners {
    private CallListeners() {}

    /** Notifies a listener of a call. Anything that it throws goes to {@code warn}, since this module has no logger. */
    public static void tell(CallListener listener, Call call, BiConsumer<String, Throwable> warn) {
        try {
            listener.onCall(call);
        } catch (Throwable e) {
            warn.accept("The call listener failed", e);
        }
    }
}
