package dev.microvm.sdk.model.call;

/** Sees each request that a client makes, once it has ended. One listener may serve any number of clients. */
@FunctionalInterface
public interface CallListener {
    /**
     * Is told of one request. A retry is a request of its own, and a stream is one request.
     *
     * <p>Several threads may call this at once, so it must be thread-safe and should not block. An exception that it
     * throws is logged and changes nothing for the client's caller.
     */
    void onCall(Call call);
}
