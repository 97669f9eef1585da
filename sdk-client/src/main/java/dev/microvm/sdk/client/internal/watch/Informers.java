package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A client's informers. Waits share theirs. A watch or cache has its own, since it runs the caller's code, which must
 * not be able to hold up a wait.
 */
public final class Informers implements AutoCloseable {
    /** One wait's share of an informer. */
    record Lease(Scope scope, Informer<Tree> informer) {}

    private final Transport transport;
    private final Consumer<String> warnings;
    private final Set<Informer<?>> open = ConcurrentHashMap.newKeySet();
    private final Map<Scope, Informer<Tree>> shared = new HashMap<>();
    private final Map<Scope, Integer> leases = new HashMap<>();
    private boolean closed;

    public Informers(Transport transport, Consumer<String> warnings) {
        this.transport = transport;
        this.warnings = warnings;
    }

    /** Starts an informer for the caller to close, and blocks until it has listed. */
    public <V> Informer<V> load(
            Scope scope,
            Consumer<String> ownWarnings,
            Function<Tree, V> decoder,
            List<Informer.Observer<V>> observers) {
        Informer<V> informer = start(scope, ownWarnings, decoder, observers);
        informer.awaitLoaded();
        return informer;
    }

    private synchronized <V> Informer<V> start(
            Scope scope,
            Consumer<String> ownWarnings,
            Function<Tree, V> decoder,
            List<Informer.Observer<V>> observers) {
        requireOpen();
        Informer<V> informer = new Informer<>(transport, scope, ownWarnings, decoder, open::remove);
        observers.forEach(informer::observe);
        open.add(informer);
        informer.start();
        return informer;
    }

    synchronized Lease lease(Scope wanted) {
        requireOpen();
        Scope scope = new Scope(wanted.type().unstructured(), wanted.namespace(), wanted.labels(), wanted.fields());
        Informer<Tree> informer =
                shared.computeIfAbsent(scope, unused -> start(scope, warnings, Function.identity(), List.of()));
        leases.merge(scope, 1, Integer::sum);
        return new Lease(scope, informer);
    }

    void release(Lease lease) {
        synchronized (this) {
            if (leases.merge(lease.scope(), -1, Integer::sum) > 0) {
                return;
            }
            leases.remove(lease.scope());
            shared.remove(lease.scope());
        }
        lease.informer().close();
    }

    Listing list(Scope scope, Deadline deadline) {
        return Listing.all(transport.until(deadline), scope, warnings);
    }

    synchronized void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The client is closed");
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List.copyOf(open).forEach(Informer::close);
    }
}
