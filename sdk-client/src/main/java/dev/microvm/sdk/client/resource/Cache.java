package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.MicrovmException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An in-memory copy of the objects in a handle's scope, which a {@link Watch} keeps current. Reads never block and may
 * lag behind the server, even behind the caller's own writes. It may be shared between threads. The caller closes it.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 *
 * @param <T> the class of the objects
 */
public interface Cache<T extends Resource> extends AutoCloseable {
    /**
     * The objects of a cache, grouped by keys that a function gives.
     *
     * @param <T> the class of the objects
     */
    interface Index<T extends Resource> {
        /** Returns the objects that are indexed under this key, in order of namespace and name. */
        List<T> get(String key);
    }

    /** Returns one object. The namespace is ignored for a cluster-scoped kind. */
    Optional<T> find(String namespace, String name);

    /** Returns all objects, in order of namespace and name. */
    List<T> list();

    /** Starts an index that lasts as long as the cache. {@code keys} must be quick and depend only on the object. */
    Index<T> index(Function<? super T, ? extends Collection<String>> keys);

    /** Starts an index by the value of one label. */
    Index<T> indexByLabel(String key);

    /** Starts an index by the UIDs of each object's owners. */
    Index<T> indexByOwnerUid();

    /**
     * Subscribes a listener to the cache. It first gets an added event for every cached object, on the calling thread,
     * and then an event for every change. When the listener is called, the cache and its indexes already reflect that
     * change, and possibly later ones. Closing the watch leaves the cache running.
     */
    Watch subscribe(Consumer<? super WatchEvent<T>> listener);

    /** Returns the error that keeps the cache from updating, if any. The cache keeps its content and keeps retrying. */
    Optional<MicrovmException> failure();

    /** Stops watching the server. The content stays readable. */
    @Override
    void close();
}
