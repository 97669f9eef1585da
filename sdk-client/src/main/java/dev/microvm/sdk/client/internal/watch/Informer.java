package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the objects of a scope as a {@link WatchLoop} reports them, and tells observers of each difference.
 *
 * @param <V> the form that objects are held in
 */
public final class Informer<V> implements AutoCloseable {
    /**
     * Hears of changes one at a time, on the informer's thread, after the store has them.
     *
     * @param <V> the form that objects are held in
     */
    public interface Observer<V> {
        /** Reports a change. If {@code before} is null the object is new, and if {@code after} is null it is gone. */
        void changed(String key, @Nullable V before, @Nullable V after);

        /** Called when the informer has completed a list or has failed. */
        default void stateChanged() {}

        /** Called when the informer has stopped for good. */
        default void closed() {}

        /** Called when the informer's position covers every change reported so far. */
        default void advanced() {}
    }

    private record Entry<V>(String uid, String version, V value) {}

    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);

    private final Scope scope;
    private final Function<Tree, V> decoder;
    private final Consumer<Informer<?>> onClose;
    private final WatchLoop loop;
    private final Map<String, Entry<V>> store = new ConcurrentSkipListMap<>();
    private final List<Observer<V>> indexes = new CopyOnWriteArrayList<>();
    private final List<Observer<V>> observers = new CopyOnWriteArrayList<>();
    private final CountDownLatch firstAnswer = new CountDownLatch(1);

    /**
     * Held while the store changes and observers are notified, so that a new observer sees every change exactly once.
     */
    private final Object delivery = new Object();

    private final AtomicInteger failuresInARow = new AtomicInteger();
    private volatile @Nullable MicrovmException failure;
    private volatile String position = "";
    private volatile boolean closed;

    Informer(
            Transport transport,
            Scope scope,
            Consumer<String> warnings,
            Function<Tree, V> decoder,
            Consumer<Informer<?>> onClose) {
        this.scope = scope;
        this.decoder = decoder;
        this.onClose = onClose;
        this.loop = new WatchLoop(transport, scope, warnings, new Updates());
    }

    void start() {
        loop.start();
    }

    /** Starts, and blocks until the first list is in. If that fails, closes the informer and throws the failure. */
    public void load() {
        start();
        try {
            awaitLoaded();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Blocks until the first list is in, and throws if the last attempt at it has failed. */
    void awaitLoaded() {
        try {
            firstAnswer.await();
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "listing " + scope.subject());
        }
        if (position.isEmpty()) {
            MicrovmException cause = failure;
            throw cause != null ? cause : new IllegalStateException("The client is closed");
        }
    }

    public Optional<V> find(String key) {
        return Optional.ofNullable(store.get(key)).map(Entry::value);
    }

    public List<V> values() {
        return store.values().stream().map(Entry::value).toList();
    }

    /** Returns the version that the store has reached, or an empty string before the first list. */
    public String position() {
        return position;
    }

    public Optional<MicrovmException> failure() {
        return Optional.ofNullable(failure);
    }

    int failuresInARow() {
        return failuresInARow.get();
    }

    /**
     * Adds an observer that is told of the stored objects and then of each change, before any observer added by
     * {@link #follow}.
     */
    public void index(Observer<V> observer) {
        join(observer, indexes);
    }

    /** Adds an observer that hears of what is stored, and then of each change. */
    public void follow(Observer<V> observer) {
        join(observer, observers);
    }

    private void join(Observer<V> observer, List<Observer<V>> group) {
        synchronized (delivery) {
            store.forEach((key, entry) -> tell(observer, key, null, entry.value()));
            group.add(observer);
        }
    }

    public void remove(Observer<V> observer) {
        observers.remove(observer);
    }

    @Override
    public void close() {
        closed = true;
        loop.stop();
        firstAnswer.countDown();
        onClose.accept(this);
        observers.forEach(Observer::closed);
        observers.clear();
    }

    private void tell(Observer<V> observer, String key, @Nullable V before, @Nullable V after) {
        try {
            if (!closed) {
                observer.changed(key, before, after);
            }
        } catch (Throwable e) {
            LOG.warn("An observer failed on a change to {} {}", scope.type().kind(), key, e);
        }
    }

    private void publish(String key, @Nullable V before, @Nullable V after) {
        for (Observer<V> observer :
                Stream.concat(indexes.stream(), observers.stream()).toList()) {
            tell(observer, key, before, after);
        }
    }

    private final class Updates implements WatchLoop.Sink {
        @Override
        public void replace(Listing listing) {
            synchronized (delivery) {
                Set<String> gone = new TreeSet<>(store.keySet());
                listing.items().forEach(object -> gone.remove(Scope.key(object)));
                for (String key : gone) {
                    publish(key, Objects.requireNonNull(store.remove(key)).value(), null);
                }
                listing.items().forEach(this::put);
                position = listing.resourceVersion();
                observers.forEach(Observer::stateChanged);
            }
            firstAnswer.countDown();
        }

        @Override
        public void put(Tree object) {
            String key = Scope.key(object);
            String uid = object.string("metadata", "uid");
            String version = object.string("metadata", "resourceVersion");
            synchronized (delivery) {
                Entry<V> old = store.get(key);
                if (old != null && old.uid().equals(uid) && old.version().equals(version)) {
                    return;
                }
                V value = decoder.apply(object);
                if (old != null && !old.uid().equals(uid)) {
                    // The object was deleted and its name taken again while the watch was disconnected.
                    store.remove(key);
                    publish(key, old.value(), null);
                    old = null;
                }
                store.put(key, new Entry<>(uid, version, value));
                publish(key, old == null ? null : old.value(), value);
            }
        }

        @Override
        public void remove(Tree object) {
            String key = Scope.key(object);
            synchronized (delivery) {
                V last = decoder.apply(object);
                if (store.remove(key) != null) {
                    publish(key, last, null);
                }
            }
        }

        @Override
        public void reached(String resourceVersion) {
            position = resourceVersion;
            observers.forEach(Observer::advanced);
        }

        @Override
        public void connected() {
            failure = null;
            failuresInARow.set(0);
        }

        @Override
        public void failed(MicrovmException cause) {
            failure = cause;
            // One lost connection is routine, so log only the second failure in a row, and not the rest of the outage.
            if (failuresInARow.incrementAndGet() == 2) {
                LOG.warn("Out of touch with the server, and still trying. {}", cause.getMessage());
            }
            observers.forEach(Observer::stateChanged);
            firstAnswer.countDown();
        }
    }
}
