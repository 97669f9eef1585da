package dev.microvm.sdk.testing.apiserver;

import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.rest.Route;
import dev.microvm.sdk.testing.internal.apiserver.verbs.Watch;
import java.util.ArrayList;
import java.util.List;

/** Makes one {@link FakeApiServer} misbehave. Thread-safe. */
public final class Faults {
    private static final class Armed {
        final Fault fault;
        long remaining;

        Armed(Fault fault) {
            this.fault = fault;
            this.remaining = fault.count();
        }
    }

    private final ControlPlane controlPlane;
    private final List<Armed> armed = new ArrayList<>();

    Faults(ControlPlane controlPlane) {
        this.controlPlane = controlPlane;
    }

    /** Arms a fault. A request meets only the earliest armed fault that matches it. */
    public synchronized void add(Fault fault) {
        armed.add(new Armed(fault));
    }

    /** Disarms every fault. */
    public synchronized void clear() {
        armed.clear();
    }

    /** Tells whether every fault has hit as many requests as it was to. */
    public synchronized boolean spent() {
        return armed.isEmpty();
    }

    /** Ends every open watch, as a server does when it restarts. Clients can resume where they were. */
    public void dropWatches() {
        controlPlane.watches().forEach(Watch::drop);
    }

    /** Makes every open watch send nothing more and never end, as when a connection is lost on the way. */
    public void silenceWatches() {
        controlPlane.watches().forEach(Watch::silence);
    }

    /** Sends a bookmark now on every open watch that allows them. Otherwise they come once a minute. */
    public void sendBookmarks() {
        controlPlane.watches().forEach(Watch::sendBookmark);
    }

    /** Makes every resourceVersion so far too old to watch or page from. Open watches end with status 410. */
    public void expireHistory() {
        controlPlane.expireHistory();
    }

    /** Returns how many watches are open, so that a test can wait for its client's before it breaks them. */
    public int openWatches() {
        return controlPlane.watches().size();
    }

    synchronized Fault.Effect take(Route route, String kind, boolean observed) {
        for (int i = 0; i < armed.size() && !route.plural().isEmpty(); i++) {
            Armed candidate = armed.get(i);
            if (candidate.fault.matches(route, kind, observed)) {
                if (--candidate.remaining == 0) {
                    armed.remove(i);
                }
                return candidate.fault.effect();
            }
        }
        return Fault.Effect.NONE;
    }
}
