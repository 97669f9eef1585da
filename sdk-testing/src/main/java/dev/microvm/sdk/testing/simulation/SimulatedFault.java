package dev.microvm.sdk.testing.simulation;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Something that a test has made go wrong inside a simulated cluster. It lasts until it is undone, or until its Cluster
 * or Machine is gone. Any thread may use it.
 */
public final class SimulatedFault {
    private final AtomicBoolean undone = new AtomicBoolean();
    private final Runnable end;

    SimulatedFault(Runnable end) {
        this.end = end;
    }

    /**
     * Ends the fault. The objects reflect this once the controllers have reconciled them. A second call does nothing.
     *
     * @throws IllegalStateException if the simulation is closed
     */
    public void undo() {
        if (undone.compareAndSet(false, true)) {
            end.run();
        }
    }
}
