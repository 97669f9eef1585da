package dev.microvm.sdk.client.internal.connect;

import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** The address and credentials of one API server. It holds no socket, and may be shared between threads. */
public interface Connection {
    /** Begins a request, with its address and credentials. */
    @FunctionalInterface
    interface Requests {
        /**
         * Returns a GET of a path that is already escaped.
         *
         * @throws IllegalArgumentException if the address or a header is malformed. The message may quote it
         */
        Request.Builder to(String path, Map<String, String> query);
    }

    /** The server address, HTTP client and request factory to use for one request. */
    record Session(String server, OkHttpClient http, Requests requests) {}

    /** Returns a session whose credentials have not expired, fetching new ones if need be. */
    Session session();

    /** Replaces credentials that the server refused, and tells whether the new ones differ. */
    default boolean renewCredentials(Session refused) {
        return false;
    }

    /**
     * Reloads the CA certificates after the server's certificate failed verification, and tells whether they changed.
     */
    default boolean reloadAuthority(Session distrusted) {
        return false;
    }

    /** Returns the namespace that the configuration names, or an empty string. */
    default String namespace() {
        return "";
    }
}
