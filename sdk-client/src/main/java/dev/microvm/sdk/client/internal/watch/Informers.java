package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.threads.Callbacks;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A client's informers, and the threads of its waits and listeners. Waits share informers; a cache has its own. */
public final class Informers implements AutoCloseable {
    /**
     * How many namespaces may be watched separately. Each watch takes a thread, and a cluster's wait watches six kinds.
     */
    private static final int MAX_WATCHED_NAMESPACES = 2;

    private static final int WORKERS = 8;
    private static final Duration BETWEEN_POLLS = Duration.ofMillis(10);
    private static final Duration SHORTEST_POLL_INTERVAL = Duration.ofSeconds(1);
    private static final Duration RETRY_ALL_NAMESPACES = Duration.ofMinutes(5);

    private final Transport transport;
    private final Consumer<String> warnings;
    private final Callbacks callbacks;
    private final ScheduledExecutorService workers = Callbacks.scheduler("microvm-wait", WORKERS);
    private final Set<Informer<?>> open = ConcurrentHashMap.newKeySet();
    private final Set<Mailbox> mailboxes = ConcurrentHashMap.newKeySet();
    private final Set<Runnable> waits = ConcurrentHashMap.newKeySet();
    private final AtomicInteger polled = new AtomicInteger();
    private final Map<Selection, SharedWatch> shared = new HashMap<>();
    private final Map<Selection, Deadline> forbidden = new HashMap<>();
    private volatile boolean closed;

    public Informers(Transport transport, Consumer<String> warnings, Callbacks callbacks) {
        this.transport = transport;
        this.warnings = warnings;
        this.callbacks = callbacks;
    }

    /** Returns an informer for the caller to load and to close. */
    public synchronized <V> Informer<V> create(Scope scope, Consumer<String> ownWarnings, Function<Tree, V> decoder) {
        requireOpen();
        Informer<V> informer = new Informer<>(
                transport,
                scope,
                warning -> callbacks.runOffIoThread(() -> ownWarnings.accept(warning)),
                decoder,
                open::remove);
        open.add(informer);
        return informer;
    }

    public synchronized Mailbox mailbox() {
        requireOpen();
        Mailbox mailbox = new Mailbox(callbacks, mailboxes::remove);
        mailboxes.add(mailbox);
        return mailbox;
    }

    /** Notifies a follower of changes to a selection until it is released. Returns nothing if it must poll instead. */
    public synchronized Optional<SharedWatch> follow(Selection selection, SharedWatch.Follower follower) {
        requireOpen();
        Optional<SharedWatch> watch = whatToWatch(selection).map(all -> shared.computeIfAbsent(all, this::start));
        watch.ifPresent(found -> found.add(selection.key(), follower));
        return watch;
    }

    private SharedWatch start(Selection all) {
        SharedWatch watch = new SharedWatch(all, create(all.scope(), warnings, all.grouping()::trim));
        watch.informer().start();
        return watch;
    }

    /**
     * Chooses what to watch for a selection. The first namespace gets its own watch. Further ones share a watch of all
     * namespaces or, if that is forbidden, a few get their own and the rest are polled.
     */
    private Optional<Selection> whatToWatch(Selection selection) {
        String namespace = selection.scope().namespace();
        Selection own = selection.allIn(namespace);
        if (selection.group().isEmpty()
                || namespace.isEmpty()
                || !selection.grouping().limitsWatches()
                || shared.containsKey(own)) {
            return Optional.of(own);
        }
        Set<String> others = shared.keySet().stream()
                .filter(all -> all.grouping().limitsWatches())
                .map(all -> all.scope().namespace())
                .filter(other -> !other.isEmpty() && !other.equals(namespace))
                .collect(Collectors.toSet());
        Selection everywhere = selection.allIn("");
        forbidden.values().removeIf(Deadline::hasPassed);
        if (!forbidden.containsKey(everywhere) && (shared.containsKey(everywhere) || !others.isEmpty())) {
            return Optional.of(everywhere);
        }
        return others.size() < MAX_WATCHED_NAMESPACES ? Optional.of(own) : Optional.empty();
    }

    /** Records that the caller is not allowed to run this watch of all namespaces. */
    synchronized void forbid(SharedWatch watch) {
        forbidden.put(watch.all(), Deadline.after(RETRY_ALL_NAMESPACES));
    }

    public synchronized void release(SharedWatch watch, Selection selection, SharedWatch.Follower follower) {
        if (watch.remove(selection.key(), follower) && shared.remove(watch.all(), watch)) {
            watch.informer().close();
        }
    }

    /** Counts selections that begin or cease to be polled. */
    void countPolled(int change) {
        polled.addAndGet(change);
    }

    /** Returns an interval that keeps all polling together to about a hundred lists a second. */
    Duration pollInterval() {
        return Collections.max(List.of(SHORTEST_POLL_INTERVAL, BETWEEN_POLLS.multipliedBy(polled.get())));
    }

    Listing read(Selection selection, Deadline deadline) {
        Listing listing = selection.read(transport.until(deadline), warnings);
        return new Listing(
                listing.items().stream().map(selection.grouping()::trim).toList(), listing.resourceVersion(), "");
    }

    /** Runs a short task after a time, unless the client has closed by then. */
    public void runLater(Duration delay, Runnable task) {
        Future<?> unused = workers.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    ScheduledExecutorService workers() {
        return workers;
    }

    Callbacks callbacks() {
        return callbacks;
    }

    /** Registers an action that ends a wait when the client closes, and returns an action that unregisters it. */
    synchronized Runnable onClose(Runnable endWait) {
        requireOpen();
        waits.add(endWait);
        return () -> waits.remove(endWait);
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The client is closed");
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<Mailbox> stopped =
                List.copyOf(mailboxes).stream().filter(Mailbox::stop).toList();
        waits.forEach(Runnable::run);
        List.copyOf(open).forEach(Informer::close);
        workers.shutdown();
        Deadline patience = Deadline.after(Mailbox.CLOSE_TIMEOUT);
        stopped.forEach(mailbox -> mailbox.awaitListener(patience));
        callbacks.close();
    }
}
