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

    /** Adds a fault. If several faults match a request, only the one that was added first applies. */
    public synchronized void add(Fault fault) {
        armed.add(new Armed(fault));
    }

    /** Removes all faults. */
    public synchronized void clear() {
        armed.clear();
    }

    /** Tells whether no fault is left, because each has hit its number of requests or was cleared. */
    public synchronized boolean spent() {
        return armed.isEmpty();
    }

    /** Ends every open watch, as a server does when it restarts. Clients can resume where they were. */
    public void dropWatches() {
        controlPlane.watches().forEach(Watch::drop);
    }

    /** Makes every open watch go silent without ending, as when the network drops a connection unnoticed. */
    public void silenceWatches() {
        controlPlane.watches().forEach(Watch::silence);
    }

    /** Sends a bookmark now on every open watch that allows them. Otherwise they come once a minute. */
    public void sendBookmarks() {
        controlPlane.watches().forEach(Watch::sendBookmark);
    }

    /**
     * Expires every resourceVersion issued so far, so that no watch or paged list can resume from it. Open watches end
     * with status 410.
     */
    public void expireHistory() {
        controlPlane.expireHistory();
    }

    /**
     * Returns how many watches are open, so that a test can wait for its client to start watching before it breaks the
     * watches.
     */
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
