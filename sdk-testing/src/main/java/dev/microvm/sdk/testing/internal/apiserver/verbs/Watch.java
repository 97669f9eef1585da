package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.store.Change;
import dev.microvm.sdk.testing.internal.apiserver.store.Page;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.wire.EventStream;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The verb {@code watch}: a cursor over the store's history. */
public final class Watch implements EventStream {
    private static final long BOOKMARK_INTERVAL_SECONDS = 60;
    private static final long LAST_BOOKMARK_LEAD_SECONDS = 2;

    /**
     * What a watch asks for besides its selection.
     *
     * @param initialEvents whether it starts with an ADDED for each object that exists
     * @param marksInitialEnd whether a bookmark follows those
     * @param timeoutSeconds 0 for none
     */
    public record Options(boolean initialEvents, boolean marksInitialEnd, boolean bookmarks, long timeoutSeconds) {}

    /** An event whose object is still in its stored form, unless it is a bookmark or an error. */
    private record Event(String type, Tree object) {}

    private final Backend backend;
    private final Target target;
    private final Selection selection;
    private final Options options;
    private final UnaryOperator<Tree> view;
    private final Set<Watch> open;
    private final Predicate<Tree> filter;
    private final Deque<Event> ready = new ArrayDeque<>();
    private final List<Future<?>> timers = new ArrayList<>();
    private volatile Runnable wake = () -> {};
    private volatile boolean bookmarkDue;
    private volatile boolean silenced;
    private volatile boolean dropped;
    private boolean timedOut;
    private boolean ended;
    private long cursor;

    /**
     * Makes a watch that starts when its connection opens it.
     *
     * @param view shows an object as the client asked for it
     * @param open holds this watch for as long as it runs
     */
    public Watch(
            Backend backend,
            Target target,
            Selection selection,
            Options options,
            UnaryOperator<Tree> view,
            Set<Watch> open) {
        this.backend = backend;
        this.target = target;
        this.selection = selection;
        this.options = options;
        this.view = view;
        this.open = open;
        this.filter = selection.filter(target.kind());
    }

    @Override
    public void open(Runnable wakeUp) {
        wake = wakeUp;
        open.add(this);
        Store store = backend.store();
        store.watch(shelf(), wakeUp);
        cursor = selection.version() > 0 ? selection.version() : store.version();
        if (options.initialEvents()) {
            Page page = store.list(Reads.scan(target, selection, "", 0));
            page.objects().forEach(object -> ready.add(new Event("ADDED", object)));
            cursor = page.version();
        }
        if (options.marksInitialEnd() && options.bookmarks()) {
            ready.add(bookmark(Tree.of("annotations", Tree.of("k8s.io/initial-events-end", "true"))));
        }
    }

    @Override
    public void schedule(ScheduledExecutorService scheduler) {
        long timeout = options.timeoutSeconds();
        timers.add(scheduler.scheduleAtFixedRate(
                this::sendBookmark, BOOKMARK_INTERVAL_SECONDS, BOOKMARK_INTERVAL_SECONDS, TimeUnit.SECONDS));
        if (timeout > LAST_BOOKMARK_LEAD_SECONDS) {
            timers.add(scheduler.schedule(this::sendBookmark, timeout - LAST_BOOKMARK_LEAD_SECONDS, TimeUnit.SECONDS));
        }
        if (timeout > 0) {
            timers.add(scheduler.schedule(this::timeOut, timeout, TimeUnit.SECONDS));
        }
    }

    /** Sends a bookmark, if the client allows them. Any thread may call this. */
    public void sendBookmark() {
        bookmarkDue = options.bookmarks();
        wake.run();
    }

    /** Ends the watch at once, with no event for any later write. Any thread may call this. */
    public void drop() {
        dropped = true;
        wake.run();
    }

    /** Sends nothing more and never ends, like a connection that was lost on the way. Any thread may call this. */
    public void silence() {
        silenced = true;
    }

    private void timeOut() {
        timedOut = true;
        wake.run();
    }

    @Override
    public @Nullable Tree poll() {
        if (ready.isEmpty() && !ended) {
            refill();
        }
        Event event = silenced || dropped ? null : ready.poll();
        if (event == null) {
            return null;
        }
        try {
            Tree object = switch (event.type()) {
                case "ERROR" -> event.object();
                case "BOOKMARK" -> view.apply(event.object());
                default -> view.apply(target.kind().present(event.object()));
            };
            return Tree.of("type", event.type(), "object", object);
        } catch (Failure e) {
            ready.clear();
            ended = true;
            return Tree.of("type", "ERROR", "object", e.status());
        }
    }

    @Override
    public boolean isFinished() {
        return dropped || (ended && ready.isEmpty() && !silenced);
    }

    @Override
    public boolean isOverrun() {
        return dropped || cursor < backend.store().oldestVersion(shelf());
    }

    @Override
    public void close() {
        open.remove(this);
        backend.store().unwatch(shelf(), wake);
        timers.forEach(timer -> timer.cancel(false));
    }

    private void refill() {
        Store store = backend.store();
        // Both are read first, so that every change up to them is among those fetched.
        boolean current = backend.catalog().isCurrent(target.kind());
        long version = store.version();
        Optional<Deque<Change>> changes = store.changesAfter(shelf(), cursor);
        if (changes.isEmpty()) {
            String message = "too old resource version: " + cursor + " (" + store.oldestVersion(shelf()) + ")";
            ready.add(new Event("ERROR", Failure.expired(message, "").status()));
            ended = true;
            return;
        }
        changes.get().forEach(this::offer);
        cursor = Math.max(cursor, version);
        if (bookmarkDue) {
            bookmarkDue = false;
            ready.add(bookmark(Tree.EMPTY));
        }
        ended = timedOut || !current;
    }

    /** An object that comes into the selection is added, and one that leaves it is deleted. */
    private void offer(Change change) {
        cursor = change.version();
        if (!target.namespace().isEmpty()
                && !target.namespace().equals(change.key().namespace())) {
            return;
        }
        Tree before = change.before() != null && filter.test(change.before()) ? change.before() : null;
        if (change.after() != null && filter.test(change.after())) {
            ready.add(new Event(before == null ? "ADDED" : "MODIFIED", change.after()));
        } else if (before != null) {
            ready.add(new Event("DELETED", Store.stamp(before, change.version())));
        }
    }

    private Event bookmark(Tree metadata) {
        return new Event("BOOKMARK", Store.stamp(target.kind().blank().with("metadata", metadata), cursor));
    }

    private String shelf() {
        return target.kind().shelf();
    }
}
