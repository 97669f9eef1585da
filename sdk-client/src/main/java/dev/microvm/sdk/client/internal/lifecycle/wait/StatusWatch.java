package dev.microvm.sdk.client.internal.lifecycle.wait;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Reports;
import dev.microvm.sdk.client.internal.lifecycle.state.StatusReader;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Mailbox;
import dev.microvm.sdk.client.internal.watch.Selection;
import dev.microvm.sdk.client.internal.watch.SharedWatch;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a listener of the status of each cluster of a namespace, or of all, whenever it changes. */
public final class StatusWatch implements Watch {
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Api api;
    private final Layout layout;
    private final String namespace;
    private final Consumer<? super ClusterStatus> listener;
    private final Mailbox mailbox;
    private final Map<Selection, Feed> feeds = new ConcurrentHashMap<>();
    private final Set<String> due = ConcurrentHashMap.newKeySet();

    // Only the mailbox's tasks use these.
    private final StatusReader reader = new StatusReader();
    private final Map<String, ClusterStatus> told = new HashMap<>();

    private volatile @Nullable MicrovmException failure;
    private volatile boolean started;
    private boolean closed;

    private StatusWatch(Api api, String namespace, Consumer<? super ClusterStatus> listener) {
        this.api = api;
        this.layout = ClusterSite.discoverLayout(api);
        this.namespace = namespace;
        this.listener = listener;
        this.mailbox = api.informers().mailbox();
    }

    /** Returns once the listener has heard of the clusters that exist. */
    public static Watch start(Api api, String namespace, Consumer<? super ClusterStatus> listener) {
        StatusWatch watch = new StatusWatch(api, namespace, requireNonNull(listener, "listener"));
        try {
            watch.load();
            return watch;
        } catch (RuntimeException e) {
            watch.close();
            throw e;
        }
    }

    private void load() {
        // Reading any cluster starts the feeds that every cluster needs, so a missing permission fails now.
        reader.read(
                new ClusterSite(api, layout, namespace, "any"),
                selection -> feed(selection).objects("any"));
        started = true;
        feed(StatusReader.everyCluster(layout, namespace)).objects("").stream()
                .map(Scope::key)
                .forEach(this::reportSoon);
        mailbox.awaitBacklog(0);
        MicrovmException refusal = failure;
        if (refusal != null && !(refusal instanceof UnavailableException)) {
            throw refusal;
        }
    }

    private synchronized Feed feed(Selection selection) {
        if (closed) {
            throw new CancellationException();
        }
        return feeds.computeIfAbsent(selection.allIn(namespace), Feed::new);
    }

    private void reportSoon(String cluster) {
        if (started && due.add(cluster)) {
            mailbox.post(() -> report(cluster));
        }
    }

    private void report(String key) {
        due.remove(key);
        String[] parts = key.split("/", 2);
        // Objects that name no cluster also form a group, which is skipped.
        if (!Names.labelValue(parts[1]).isEmpty() || parts[1].isEmpty()) {
            return;
        }
        ClusterSnapshot snapshot;
        try {
            snapshot = read(new ClusterSite(api, layout, parts[0], parts[1]), key);
            failure = null;
        } catch (MicrovmException e) {
            failure = e;
            api.informers().runLater(RETRY, () -> reportSoon(key));
            return;
        } catch (CancellationException e) {
            return;
        }
        if (snapshot.cluster().map(StatusReader::isOfMicrovms).orElse(told.containsKey(key))) {
            ClusterStatus status = Reports.status(snapshot);
            if (!status.equals(snapshot.isGone() ? told.remove(key) : told.put(key, status))) {
                listener.accept(status);
            }
        }
    }

    private ClusterSnapshot read(ClusterSite site, String key) {
        return reader.read(site, selection -> {
            Feed feed = feed(selection);
            if (!selection.key().equals(key)) {
                feed.clusters.put(selection.key(), key);
            }
            return feed.objects(selection.key());
        });
    }

    @Override
    public Optional<MicrovmException> failure() {
        return feeds.values().stream()
                .flatMap(feed -> feed.watch.failure().stream())
                .findFirst()
                .or(() -> Optional.ofNullable(failure));
    }

    @Override
    public void close() {
        mailbox.close();
        synchronized (this) {
            closed = true;
            feeds.forEach((all, feed) -> api.informers().release(feed.watch, all, feed));
            feeds.clear();
        }
    }

    /** The objects of one kind. */
    private final class Feed implements SharedWatch.Follower {
        /** Maps each control plane's key to its cluster's key, since their names may differ. */
        private final Map<String, String> clusters = new ConcurrentHashMap<>();

        private final SharedWatch watch;

        Feed(Selection all) {
            watch = api.informers().follow(all, this).orElseThrow();
        }

        List<Tree> objects(String key) {
            watch.awaitLoaded();
            return watch.objects(key);
        }

        @Override
        public void changed(String key) {
            // Reading the cluster puts the entry back, for as long as it names this control plane.
            reportSoon(Objects.requireNonNullElse(clusters.remove(key), key));
        }
    }
}
