package dev.microvm.sdk.client.internal.watch;

import dev.microvm.sdk.client.internal.http.Listing;
import dev.microvm.sdk.client.internal.http.Request;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.threads.Callbacks;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists, then watches from the list's version, and keeps doing so through every fault until it is stopped. */
final class WatchLoop {
    /** Receives what the loop learns, on the loop's thread. */
    interface Sink {
        /** Replaces all earlier objects with those of this list. */
        void replace(Listing listing);

        void put(Tree object);

        void remove(Tree object);

        /** Reports that every change up to this version has been delivered. */
        void reached(String resourceVersion);

        /** Reports that the server is answering. */
        void connected();

        void failed(MicrovmException failure);
    }

    private static final Logger LOG = LoggerFactory.getLogger(WatchLoop.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(20), Duration.ofSeconds(10));

    /** A watch that ends sooner than this with no event counts as a failure, so that the loop cannot spin. */
    private static final Duration SHORTEST_USEFUL_WATCH = Duration.ofMillis(900);

    private final Transport transport;
    private final Scope scope;
    private final Consumer<String> warnings;
    private final Sink sink;
    private final Thread thread;

    /** Where to watch from, or empty when a list must come first. */
    private String position = "";

    private int consecutiveFailures;

    WatchLoop(Transport transport, Scope scope, Consumer<String> warnings, Sink sink) {
        this.transport = transport.branch();
        this.scope = scope;
        this.warnings = warnings;
        this.sink = sink;
        thread = Callbacks.ioThread("microvm-watch-" + scope.type().plural(), this::run);
    }

    void start() {
        thread.start();
    }

    /** Makes the thread end soon, without waiting for it. */
    void stop() {
        transport.cancel();
    }

    private void run() {
        while (!transport.isCancelled()) {
            try {
                // An index function may have left the interrupt flag set, and only stop() is meant to end the loop.
                boolean unused = Thread.interrupted();
                if (consecutiveFailures++ > 0) {
                    transport.pause(BACKOFF.after(consecutiveFailures - 1), "waiting to watch " + scope.subject());
                }
                if (position.isEmpty()) {
                    list();
                }
                watch();
            } catch (MicrovmException e) {
                recoverFrom(e);
            } catch (Throwable e) {
                // For example, a model may have rejected an object. Listing again is the only way not to lose an event.
                position = "";
                recoverFrom(new MicrovmException(Reason.UNKNOWN, "Cannot follow " + scope.subject() + ": " + e, e));
            }
        }
    }

    private void recoverFrom(MicrovmException failure) {
        if (transport.isCancelled()) {
            return;
        }
        LOG.debug("Will watch {} again: {}", scope.subject(), failure.getMessage());
        if (failure.reason().equals(Reason.EXPIRED) || failure.reason().equals(Reason.UNKNOWN)) {
            position = "";
        }
        if (!failure.reason().equals(Reason.EXPIRED)) {
            sink.failed(failure);
        }
    }

    private void list() {
        Listing listing = Listing.all(transport, scope, warnings);
        if (listing.resourceVersion().isEmpty()) {
            throw new MicrovmException(
                    Reason.UNSUPPORTED, "Cannot watch " + scope.subject() + ": their list has no version");
        }
        sink.replace(listing);
        position = listing.resourceVersion();
    }

    private void watch() {
        // Add jitter, so that watches which began together are not all renewed together.
        Duration renewal = transport.limits().watchRenewal();
        long seconds = Math.max(
                1, (long) (renewal.toSeconds() * ThreadLocalRandom.current().nextDouble(0.75, 1)));
        Map<String, String> query = scope.query();
        query.put("watch", "true");
        query.put("allowWatchBookmarks", "true");
        query.put("resourceVersion", position);
        query.put("timeoutSeconds", Long.toString(seconds));
        Request request =
                new Request("watch", scope.type().kind(), scope.namespace(), scope.path(), query, null, warnings);
        long began = System.nanoTime();
        transport.watch(request, renewal.plus(renewal.dividedBy(2)), sink::connected, this::handle);
        if (System.nanoTime() - began > SHORTEST_USEFUL_WATCH.toNanos()) {
            consecutiveFailures = 0;
        }
    }

    private void handle(Tree event) {
        Tree object = event.tree("object");
        String version = object.string("metadata", "resourceVersion");
        if (version.isEmpty()) {
            throw new MicrovmException(Reason.UNKNOWN, "Cannot watch " + scope.subject() + ": an event has no version");
        }
        switch (event.string("type")) {
            case "ADDED", "MODIFIED" -> sink.put(object);
            case "DELETED" -> sink.remove(object);
            default -> {
                // A bookmark only moves the position.
            }
        }
        position = version;
        consecutiveFailures = 0;
        sink.reached(version);
    }
}
