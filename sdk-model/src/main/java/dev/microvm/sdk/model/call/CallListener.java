package dev.microvm.sdk.model.call;

/** Receives each request that a client makes, once it has ended. One listener may serve any number of clients. */
@FunctionalInterface
public interface CallListener {
    /**
     * Called when a request has ended. Each retry counts as a separate request, and a stream counts as one.
     *
     * <p>Several threads may call this at once, so it must be thread-safe and should not block. An exception that it
     * throws is logged and does not affect the client's caller.
     */
    void onCall(Call call);
}
