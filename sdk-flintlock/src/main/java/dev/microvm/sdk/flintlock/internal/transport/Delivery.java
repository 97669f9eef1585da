package dev.microvm.sdk.flintlock.internal.transport;

import io.grpc.Attributes;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** Notes whether one call ever got a connection. If it did not, the host cannot have seen it, whatever the failure. */
final class Delivery extends ClientStreamTracer.Factory {
    private volatile boolean connected;

    /** A marker in the cause chain of a call that never got a connection. */
    static final class NoConnection extends Exception {
        private static final long serialVersionUID = 1L;

        NoConnection(@Nullable Throwable cause) {
            super(null, cause, false, false);
        }
    }

    @Override
    public ClientStreamTracer newClientStreamTracer(ClientStreamTracer.StreamInfo info, Metadata headers) {
        return new ClientStreamTracer() {
            @Override
            public void streamCreated(Attributes transport, Metadata sent) {
                connected = true;
            }
        };
    }

    Status explain(Status failure) {
        return connected ? failure : failure.withCause(new NoConnection(failure.getCause()));
    }
}
