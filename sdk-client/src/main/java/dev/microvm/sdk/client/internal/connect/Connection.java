package dev.microvm.sdk.client.internal.connect;

import io.kubernetes.client.openapi.ApiClient;
import okhttp3.Headers;
import okhttp3.OkHttpClient;

/** The way to one API server. It may be shared between threads. */
public interface Connection extends AutoCloseable {
    /**
     * What one request is sent with.
     *
     * @param api builds the request
     * @param http sends it
     * @param headers are added to it
     */
    record Session(ApiClient api, OkHttpClient http, Headers headers) {}

    /** Returns a session whose credentials have not expired, fetching new ones if need be. */
    Session session();

    /** Replaces credentials that the server refused, and tells whether the new ones differ. */
    boolean renew(Session refused);

    /** Is told when a call has let go of its socket, which may be after {@link #close}. */
    default void released() {}

    /** Returns the namespace that the configuration names, or an empty string. */
    String namespace();

    @Override
    void close();
}
